// A persona, which is a set of published principles to review by, and the user's file of personas.

import * as z from 'zod';

/** The only words about a change that a scout is given. */
export const TOPICS = [
  'security',
  'concurrency',
  'storage',
  'api',
  'testing',
  'performance',
  'errors',
  'dependencies',
  'ci',
  'frontend',
  'accessibility',
  'cli',
  'docs',
  'design',
  'networking',
  'operations',
] as const;
export type Topic = (typeof TOPICS)[number];

const id = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/, 'use lower-case letters, digits and dashes');
const line = (length: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(length)
    .regex(/^\P{Cc}*$/u, 'must be one line of text');

export const personaSchema = z.strictObject({
  id,
  name: line(120),
  kind: z.enum(['engineer', 'product']),
  leaning: z.enum(['rigour', 'experience']),
  topics: z.array(z.enum(TOPICS)).min(1),
  principles: z
    .array(
      z.strictObject({
        id,
        text: line(300),
        source: z.strictObject({ title: line(200), url: line(500).regex(/^https?:\/\/\S+$/, 'must be a web address') }),
      }),
    )
    .min(3, 'give at least three: a clean review has to satisfy three')
    .max(12)
    .refine((all) => new Set(all.map((one) => one.id)).size === all.length, 'two principles have the same id'),
});
export type Persona = z.infer<typeof personaSchema>;

/** `personas.yaml`, beside the user's config. */
export const personaFileSchema = z.strictObject({
  version: z.literal(1).default(1),
  personas: z.array(personaSchema).default([]),
  promoted: z.array(id).default([]),
  demoted: z.array(id).default([]),
});
