// Every warning that a review can give, as a code with its details. A step returns the warnings that it met, and
// src/report/warnings.ts turns them into sentences.

export type Warning =
  // From loading the change.
  | { code: 'tracker_checkout'; repo: string }
  | { code: 'uncommitted_left_out' }
  | { code: 'other_trunk'; upstream: string }
  | { code: 'merge_in_progress' }
  | { code: 'base_ignored' }
  | { code: 'glob_unmatched'; flag: string; glob: string }
  | { code: 'not_utf8'; paths: string[] }
  | { code: 'patch_not_applied'; paths: string[] }
  | { code: 'config_edited'; path: string }
  | { code: 'config_ignored'; paths: string[] }
  | { code: 'stacked_branch'; branch: string }
  | { code: 'outputs_left_out'; paths: string[] }
  | { code: 'path_unchanged'; path: string }
  | { code: 'guidelines_missing'; paths: string[] }
  // From preparing the workspace.
  | { code: 'secrets_masked'; places: string[] }
  | { code: 'description_masked'; field: 'title' | 'body' | 'commits'; line: number }
  // From choosing and running reviewers.
  | { code: 'no_reviewers_configured' }
  | { code: 'no_reviewers_installed' }
  | { code: 'backend_caveat'; reviewer: string; caveat: string }
  | { code: 'effort_ignored'; reviewer: string; effort: string }
  | { code: 'unverified_safeguard'; reviewer: string; safeguard: string; risk: string }
  | { code: 'reply_partly_read'; reviewer: string; reason: string }
  | { code: 'author_vendor'; reviewer: string; vendor: string }
  | { code: 'second_look_failed'; reviewer: string; reason: string }
  // From planning.
  | { code: 'single_vendor'; vendor: string }
  | { code: 'scout_ignored' }
  | { code: 'scout_not_sent' }
  | { code: 'scout_failed'; reason: string }
  | { code: 'section_cut'; section: string }
  | { code: 'diff_truncated'; paths: string[] }
  | { code: 'empty_diff' }
  // From checking, saving and posting.
  | { code: 'not_verified'; reviewer: string; count: number; reason: string }
  | { code: 'not_grouped'; reviewer: string; reason: string }
  | { code: 'no_tests_written'; reviewer: string; count: number; reason: string }
  | { code: 'too_many_to_prove'; count: number; limit: number }
  | { code: 'proving_stopped'; reason: string }
  | { code: 'dependencies_stale'; paths: string[] }
  | { code: 'ruling_ignored'; id: string; reviewers: string[] }
  | { code: 'no_ruling'; id: string }
  | { code: 'decision_lapsed'; id: string; decision: 'dismissed' | 'refuted'; isShared: boolean }
  | { code: 'older_commit'; reviewed: string; head: string }
  | { code: 'author_may_not_close'; ids: string[] }
  | { code: 'ledger_not_saved'; reason: string }
  | { code: 'review_not_saved'; reason: string }
  | { code: 'dismissals_not_read'; reason: string }
  | { code: 'command_ignored'; by: string; reason: string }
  | { code: 'not_posted'; reason: string };
