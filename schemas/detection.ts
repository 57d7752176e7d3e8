// What the `detect` command prints.

import * as z from 'zod';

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
      install: z.string().nullable(),
      caveat: z.string().nullable(),
    }),
  ),
});
export type Detection = z.infer<typeof detectionSchema>;
