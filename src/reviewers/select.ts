import type { Backend, Env } from '../../backends/backend.ts';
import { customBackend } from '../../backends/custom.ts';
import { backends } from '../../backends/index.ts';
import type { Outcome } from '../../schemas/report.ts';
import type { Settings } from '../config/settings.ts';
import { MINUTE } from '../platform/deadline.ts';
import { findProgram } from '../platform/find-program.ts';
import { unique } from '../platform/lists.ts';
import { unknownName } from '../platform/validate.ts';
import { backendNamed, vendorOfModel } from './identity.ts';

export type Reviewer = {
  name: string;
  backend: Backend;
  executable: string;
  vendor: string;
  /** Whether the user said whose model it is, which then outranks the model's name. */
  vendorDeclared: boolean;
  model?: string;
  effort?: string;
  timeoutMs: number;
  /** Why it takes no seat. */
  excused?: Outcome;
};

export function reviewerNamed(name: string, settings: Settings, env: Env): Reviewer {
  const named = Object.hasOwn(settings.named, name) ? settings.named[name] : undefined;
  const own = named && 'backend' in named ? named : undefined;
  const backend = named && 'command' in named ? customBackend(name, named.command) : backendNamed(own?.backend ?? name);
  if (!backend)
    throw unknownName('reviewer', name, [...backends.map((known) => known.name), ...Object.keys(settings.named)]);
  const model = (Object.hasOwn(settings.models, name) && settings.models[name]) || own?.model;
  const executable = findProgram(backend.command, env);
  return {
    name,
    backend,
    model,
    executable: executable ?? backend.command,
    vendor: named?.vendor ?? vendorOfModel(model) ?? backend.vendor,
    vendorDeclared: named?.vendor !== undefined,
    effort: own?.effort ?? settings.effort,
    timeoutMs: (named?.timeout_minutes ?? settings.timeout_minutes) * MINUTE,
    excused: executable
      ? undefined
      : {
          status: 'unavailable',
          cause: 'not_installed',
          reason: `not on PATH; ${backend.install}`,
        },
  };
}

/** Those who wrote the change, or are calling us, and so are no second opinion on it. */
export type Insiders = { self: string | null; vendors: string[] };

/** Everyone who gets a row in the report, in the order asked for. */
export function roster(settings: Settings, env: Env, insiders: Insiders, warnings: string[]): Reviewer[] {
  const installed = () =>
    backends.filter(({ caveat, command }) => !caveat && findProgram(command, env)).map(({ name }) => name);
  const reviewers = unique(settings.reviewers ?? installed())
    .map((name) => reviewerNamed(name, settings, env))
    .map((reviewer) => ({ ...reviewer, excused: asInsider(reviewer, insiders) ?? reviewer.excused }));

  for (const { name, backend, effort } of reviewers.filter(({ excused }) => !excused)) {
    if (backend.caveat) warnings.push(`${name}: ${backend.caveat}`);
    if (effort && !backend.takesEffort)
      warnings.push(`${name} has no effort setting, so "${effort}" is ignored for it`);
  }
  if (reviewers.length === 0) {
    warnings.push(
      settings.reviewers
        ? 'no reviewers are configured; pass --reviewers'
        : 'no reviewer CLI is installed; `adversarial-review detect` says how to get one',
    );
  }
  return reviewers;
}

function asInsider({ name, vendor }: Reviewer, { self, vendors }: Insiders): Outcome | undefined {
  const skipped = (reason: string): Outcome => ({ status: 'skipped', cause: 'self', reason });
  if (name === self) return skipped('it is the calling harness; pass --self none to ask it anyway');
  return vendors.includes(vendor)
    ? skipped(`its model is from ${vendor}, like the author's, so it is no second opinion`)
    : undefined;
}
