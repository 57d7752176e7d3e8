// The four severities of a finding, and their order.

/** Most severe first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const bySeverity = (a: Severity, b: Severity) => SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);

export const atLeast = (severity: Severity, floor: Severity) => bySeverity(severity, floor) <= 0;
