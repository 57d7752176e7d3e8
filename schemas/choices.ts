// Apart from the zod schemas, so that `--help` can list these without loading zod.

export const PANELS = ['plain', 'team', 'personas'] as const;
export type Panel = (typeof PANELS)[number];

/** Least risky first. */
export const TIERS = ['routine', 'guarded', 'strategic'] as const;
export type Tier = (typeof TIERS)[number];

export const FORMATS = ['json', 'text', 'markdown', 'sarif', 'compact', 'html', 'codequality'] as const;
export type Format = (typeof FORMATS)[number];

export const FORGES = ['github', 'gitlab', 'gitea'] as const;
export type ForgeName = (typeof FORGES)[number];

export const FOCUS_NAMES = ['security', 'concurrency', 'performance', 'compatibility', 'errors', 'tests'] as const;
