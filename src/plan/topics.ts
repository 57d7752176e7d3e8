// Works out what a changed file is about, such as security or storage. Triage and the draw of personas use these
// topics.

import { TOPICS, type Topic } from '../../schemas/persona.ts';
import type { ChangedFile } from '../change/change.ts';

type Patterns = { path?: RegExp; code?: RegExp };

const named = (words: string) => new RegExp(`(^|[^a-z])(${words})s?([^a-z]|$)`);

const TOPIC_PATTERNS: Record<Topic, Patterns> = {
  security: {
    path: named(
      'o?auth[nz]?|authenticat\\w+|authori[sz]\\w+|login|session|permission|acl|rbac|crypto|(en|de)crypt\\w*|secret|security|password|credential|token|jwt|sso',
    ),
    code: /\b(check_?password|verify_?(password|token|signature)|bcrypt|jwt\.|is_?admin|login_required|authori[sz]e\w*\(|authenticate\w*\()/i,
  },
  concurrency: {
    path: named('lock|locking|mutex|thread|concurren\\w+|worker|queue|scheduler'),
    code: /\b(mutex|semaphore|synchronized|threading\.|pthread_|go func|Atomic[A-Z]\w+|asyncio\.(gather|Lock))|\.R?Lock\(/i,
  },
  storage: {
    path: named('migration|migrate|schema|db|database|storage|sql|prisma'),
    code: /\b(alter|create|drop|truncate) table\b|\bdelete from\b|\binsert into\b/i,
  },
  api: { path: named('api|openapi|swagger|proto|graphql|route|endpoint|sdk|d\\.ts') },
  ci: {
    path: /^\.(github\/(workflows|actions)|circleci|ci|buildkite)\/|(^|\/)(\.gitlab-ci\.yml|\.travis\.yml|jenkinsfile|azure-pipelines\.yml|dockerfile[^/]*)$/,
  },
  dependencies: {
    path: /(^|\/)(package\.json|requirements([^/]*|\/[^/]+)\.(txt|in)|pipfile|pyproject\.toml|setup\.(py|cfg)|cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|gemfile|composer\.json|\.gitmodules|\.npmrc)$/,
  },
  testing: {},
  docs: {},
  design: {},
  performance: { path: named('perf|bench|benchmark|cache') },
  errors: { code: /\b(catch|except|raise|throw|panic|rescue)\b|\berr != nil/ },
  frontend: { path: /\.(jsx|tsx|vue|svelte|s?css|html)$/ },
  accessibility: { code: /\baria-|\brole=|\btabindex/i },
  cli: { path: named('cli|cmd|bin|command') },
  networking: { path: named('http|net|socket|grpc|client|server'), code: /\b(fetch|urlopen)\(|\brequests\.(get|post)/ },
  operations: { path: named('deploy|helm|k8s|terraform|infra|monitoring|metric|logging') },
};

const BY_KIND: Partial<Record<ChangedFile['kind'], Topic>> = {
  test: 'testing',
  docs: 'docs',
  lockfile: 'dependencies',
  vendored: 'dependencies',
};

/** What a file's change is about, by its path and its changed lines. The description has no say. */
export function topicsOf({ path, oldPath, kind, hunks }: ChangedFile): Topic[] {
  const byKind = BY_KIND[kind];
  // A document or a test about logins does not change how logins work. A manifest or a CI file counts in any folder.
  const candidates = byKind ? (['dependencies', 'ci'] as const) : TOPICS;
  const names = [path, oldPath].map((name) => name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase());
  const lines = byKind ? [] : hunks.flatMap((hunk) => hunk.lines.slice(0, 2000)).filter((line) => line[0] !== ' ');
  const code = lines.slice(0, 2000).join('\n');
  const found = candidates.filter(
    (topic) => names.some((name) => TOPIC_PATTERNS[topic].path?.test(name)) || TOPIC_PATTERNS[topic].code?.test(code),
  );
  return byKind ? [byKind, ...found] : found;
}
