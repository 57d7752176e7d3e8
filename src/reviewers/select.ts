// Turns the names in the settings into reviewers, and marks those that cannot or should not review.

import type { Backend } from '../../backends/backend.ts';
import { customBackend } from '../../backends/custom.ts';
import { backendNamed, backends } from '../../backends/index.ts';
import type { Outcome } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import { userConfigPath } from '../config/config-file.ts';
import type { Settings } from '../config/settings.ts';
import { MINUTE } from '../platform/deadline.ts';
import type { Env } from '../platform/env.ts';
import { findProgram } from '../platform/find-program.ts';
import { unique } from '../platform/lists.ts';
import { unknownName } from '../platform/validate.ts';
import { resolveCommand } from './custom-command.ts';
import { withheldSecrets } from './environment.ts';
import { vendorOfModel, vendorOfReviewer } from './identity.ts';

export type Reviewer = {
  name: string;
  backend: Backend;
  executable: string;
  vendor: string;
  /** Whether the user's config names the vendor. That outranks what the model's name suggests. */
  vendorDeclared: boolean;
  model?: string;
  effort?: string;
  timeoutMs: number;
  /** The names of the secrets that it does not get, for the message when it fails. */
  withheld: string[];
  /** What that message adds: which variables the calling agent keeps from us, and how to do without this reviewer. */
  advice?: { caller?: string; leaveOut?: string };
  /** Why it gets no seat. */
  skipped?: Outcome;
};

/** Those who wrote the change, and so can give no second opinion on it: the CLI that calls us, and these vendors. */
export type Authors = { caller: string | null; vendors: string[] };

export type Selection = {
  /** Everyone who gets a row in the report, in the order asked for. */
  reviewers: Reviewer[];
  warnings: Warning[];
};

export function selectReviewers(settings: Settings, authors: Authors, env: Env): Selection {
  const installed = () =>
    backends.filter(({ caveat, command }) => !caveat && findProgram(command, env)).map(({ name }) => name);
  const names = unique(settings.reviewers ?? installed());
  const adviceFor = ({ name }: Reviewer) => {
    const others = names.filter((other) => other !== name);
    const line = `to leave it out for good, put \`reviewers: [${others.join(', ')}]\` in ${userConfigPath(env)}`;
    return {
      caller: backendNamed(authors.caller ?? '')?.harness?.withholds,
      leaveOut: !settings.reviewers && others.length > 0 ? line : undefined,
    };
  };
  const reviewers = names
    .map((name) => reviewerNamed(name, settings, env))
    .map((reviewer) => ({
      ...reviewer,
      advice: adviceFor(reviewer),
      skipped: skipIfAuthor(reviewer, authors) ?? reviewer.skipped,
    }));
  if (reviewers.length > 0) return { reviewers, warnings: available(reviewers).flatMap(warningsAbout) };
  return { reviewers, warnings: [{ code: settings.reviewers ? 'no_reviewers_configured' : 'no_reviewers_installed' }] };
}

export const available = (reviewers: Reviewer[]) => reviewers.filter(({ skipped }) => !skipped);

export function reviewerNamed(name: string, settings: Settings, env: Env): Reviewer {
  const named = Object.hasOwn(settings.named, name) ? settings.named[name] : undefined;
  const alias = named && 'backend' in named ? named : undefined;
  const backend =
    named && 'command' in named
      ? customBackend(name, resolveCommand(named.command, env))
      : backendNamed(alias?.backend ?? name);
  if (!backend) {
    throw unknownName('reviewer', name, [...backends.map((known) => known.name), ...Object.keys(settings.named)]);
  }
  const model = (Object.hasOwn(settings.models, name) && settings.models[name]) || alias?.model;
  const executable = findProgram(backend.command, env);
  const notInstalled: Outcome = {
    status: 'unavailable',
    cause: 'not_installed',
    reason: `${backend.command.includes('/') ? `not an executable file at ${backend.command}` : 'not on PATH'}; ${backend.install}`,
  };
  return {
    name,
    backend,
    model,
    executable: executable ?? backend.command,
    vendor: named?.vendor ?? vendorOfModel(model) ?? backend.vendor,
    vendorDeclared: named?.vendor !== undefined,
    effort: alias?.effort ?? settings.effort,
    timeoutMs: (named?.timeout_minutes ?? settings.timeout_minutes) * MINUTE,
    withheld: withheldSecrets(backend, env, settings.keep_env?.[name]),
    skipped: executable ? undefined : notInstalled,
  };
}

/** The caller counts as an author, because an agent mostly asks for a review of its own work. */
export const authorsOf = (caller: string | null, vendors: string[] = []): Authors => ({
  caller,
  vendors: caller ? [vendorOfReviewer(caller), ...vendors] : vendors,
});

function skipIfAuthor({ name, vendor }: Reviewer, { caller, vendors }: Authors): Outcome | undefined {
  const skip = (reason: string): Outcome => ({ status: 'skipped', cause: 'self', reason });
  if (name === caller) return skip('it is the agent that called this tool; pass --self none to ask it anyway');
  if (vendors.includes(vendor))
    return skip(`its model is from ${vendor}, like the author's, so it is no second opinion`);
  return undefined;
}

function warningsAbout({ name: reviewer, backend, effort }: Reviewer): Warning[] {
  const warnings: Warning[] = [];
  if (backend.caveat) warnings.push({ code: 'backend_caveat', reviewer, caveat: backend.caveat });
  if (effort && !backend.takesEffort) warnings.push({ code: 'effort_ignored', reviewer, effort });
  return warnings;
}
