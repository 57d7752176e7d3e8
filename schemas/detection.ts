// What the `detect` command prints.

import * as z from 'zod';

const loginSchema = z.object({
  kind: z.enum(['subscription', 'api_key', 'cloud', 'provider']),
  /** The vendor, cloud or provider. */
  name: z.string(),
  /** The variable that holds the credential, unless the CLI stores it. */
  variable: z.string().optional(),
});
export type Login = z.infer<typeof loginSchema>;

export const detectionSchema = z.object({
  self: z.string().nullable(),
  backends: z.array(
    z.object({
      name: z.string(),
      path: z.string().nullable(),
      version: z.string().nullable(),
      available: z.boolean(),
      is_self: z.boolean(),
      reason: z.string(),
      tested_version: z.string().nullable(),
      logged_in: z.boolean().nullable(),
      login: loginSchema.nullable(),
      /** Set when a key in a variable is billed, and not a subscription. */
      billing: z.string().nullable(),
      install: z.string().nullable(),
      caveat: z.string().nullable(),
    }),
  ),
});
export type Detection = z.infer<typeof detectionSchema>;
