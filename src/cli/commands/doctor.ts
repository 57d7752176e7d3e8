import { diagnosisText, doctor } from '../../doctor/doctor.ts';
import { EXIT, type ListFlags, printEither } from '../io.ts';

export async function prove(
  { reviewers, format = 'text' }: ListFlags & { reviewers?: string[] | '' },
  signal: AbortSignal,
): Promise<number> {
  const diagnosis = await doctor(reviewers || undefined, process.env, signal);
  await printEither({ format }, diagnosis, diagnosisText(diagnosis));
  const results = diagnosis.reviewers.flatMap(({ checks }) => Object.values(checks).map(({ result }) => result));
  if (results.includes('fail')) return EXIT.failed;
  return results.length === 0 || results.includes('not proven') ? EXIT.unproven : 0;
}
