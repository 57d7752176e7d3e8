// What models are asked to write. Objects are closed, as structured-output APIs demand. What models really write is read
// far more loosely.
import * as z from 'zod';
import { SEVERITIES } from './severity.ts';

export const CLAIM_PLACEHOLDER = 'what is wrong, in one sentence';

const findingSchema = z.strictObject({
  severity: z.enum(SEVERITIES),
  file: z.string().describe('path'),
  line: z.int().nullable().describe('line number in the new file, in the old one for deleted code, or null'),
  claim: z.string().describe(CLAIM_PLACEHOLDER),
  evidence: z.string().describe('the input or steps that show it'),
  quote: z.string().describe('the offending code'),
  related: z
    .array(
      z.strictObject({
        file: z.string().describe('path of another place where the same fault shows'),
        line: z.int().describe('its line number'),
        quote: z.string().describe('the code there'),
      }),
    )
    .optional(),
  suggestion: z
    .string()
    .nullable()
    .describe('code that replaces the whole quote and fixes the fault, or null')
    .optional(),
  preexisting: z.boolean().describe('true if the fault was there before this change, otherwise false').optional(),
});

const CONCLUSIONS = ['problems_found', 'no_problems', 'could_not_review'] as const;

export type RoleFields = { before?: z.ZodRawShape; finding?: z.ZodRawShape; after?: z.ZodRawShape };

/** A model writes keys in schema order, so `before` holds what a role has to work out ahead of its findings. */
export const replySchema = ({ before, finding, after }: RoleFields = {}): z.ZodObject =>
  z.strictObject({
    ...before,
    findings: z.array(findingSchema.extend(finding ?? {})),
    checked: z.array(z.string().describe('what you examined and found sound')),
    ...after,
    conclusion: z.enum(CONCLUSIONS),
  });

/** A reviewer's word on a finding of an earlier round. */
export const rulingSchema = z.strictObject({
  id: z.string(),
  result: z.enum(['fixed', 'still_open']),
  reason: z.string(),
  quote: z.string().describe('the code that fixes it'),
});
export type Ruling = z.infer<typeof rulingSchema>;

export const verifierVerdictSchema = z.strictObject({
  id: z.string(),
  result: z.enum(['confirmed', 'refuted', 'uncertain']),
  reason: z.string(),
  file: z.string().describe('path of the code that shows it'),
  quote: z.string().describe('that code'),
});

export const proverReplySchema = z.strictObject({
  tests: z.array(
    z.strictObject({
      id: z.string(),
      path: z.string().describe('path of the new test file'),
      content: z.string().describe('the whole file'),
      command: z.array(z.string().describe('the program, then each argument')),
      control: z.array(z.string().describe('the same for the control')).optional(),
      patch: z.string().nullable().describe('a unified diff that fixes the fault, or null').optional(),
    }),
  ),
  untestable: z.array(z.strictObject({ id: z.string(), reason: z.string() })),
});

export const groupsSchema = z.strictObject({ groups: z.array(z.array(z.string().describe('the ids of one fault'))) });

/**
 * For a CLI's schema flag. claude rejects a `$schema` key, and some providers reject bounds and patterns. Most also reject
 * an object with optional keys, so those become required unless the CLI is known to take them.
 */
export function schemaForModel(schema: z.ZodType, keepOptionalKeys = false): string {
  const unwanted = new Set(['$schema', 'minimum', 'maximum', 'minLength', 'maxLength', 'pattern']);
  const json = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      if (jsonSchema.properties && !keepOptionalKeys) jsonSchema.required = Object.keys(jsonSchema.properties);
    },
  });
  return JSON.stringify(json, (key, value: unknown) => (unwanted.has(key) ? undefined : value));
}
