import type { SetAside } from '../../schemas/report.ts';
import type { Tally } from '../checks/verify.ts';
import type { ReviewAnswer } from '../plan/plan.ts';
import { principleOf } from '../plan/roles.ts';
import { cluster } from './cluster.ts';
import type { Locate } from './locate.ts';
import { type Claim, mergeClaims } from './merge.ts';
import type { Item } from './read-finding.ts';

/** Every seat's findings, located and merged. Those of a seat that failed count too. */
export function gather(answers: ReviewAnswer[], locate: Locate): Tally {
  const [cited, uncited]: [Claim[], Claim[]] = [[], []];
  for (const answer of answers) {
    for (const item of itemsOf(answer)) {
      const claim = toClaim(item, answer, locate);
      (answer.seat.lens.recruit && !claim.testimony.citation ? uncited : cited).push(claim);
    }
  }
  const setAside = mergeClaims(uncited).map(
    (finding): SetAside => ({ ...finding, why: 'uncited', reason: "it cites none of its persona's principles" }),
  );
  return { findings: mergeClaims(cited), set_aside: setAside };
}

/** What the deciding attempt says, and whatever the other said that it does not repeat. */
export function itemsOf({ values }: ReviewAnswer): Item[] {
  if (values.length < 2) return values[0]?.items ?? [];
  const attempts = values.flatMap(({ items }, index) =>
    items.map((item) => ({ ...item, quote: undefined, seat: `${index}`, item })),
  );
  return cluster(attempts).map((group) => group.reduce((latest, one) => (one.seat > latest.seat ? one : latest)).item);
}

function toClaim({ principle, ...item }: Item, { seat, vendor }: ReviewAnswer, locate: Locate): Claim {
  const { reviewer, lens, part } = seat;
  const place = locate(item);
  const cited = lens.recruit && principleOf(lens.recruit.persona, principle);
  const citation = lens.recruit &&
    cited && {
      persona: lens.recruit.persona.name,
      text: cited.text,
      url: cited.source.url,
      unverified: lens.recruit.pool === 'scouted',
    };
  return {
    place,
    testimony: {
      reviewer: reviewer.name,
      ...item,
      file: place.file,
      line: place.line,
      vendor,
      role: lens.role,
      part,
      ...(lens.recruit && principle && { principle: cited?.id ?? principle }),
      ...(citation && { citation }),
    },
  };
}
