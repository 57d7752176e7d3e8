// Turns each coded warning into the sentence that users read.
import type { Report } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import { unique } from '../platform/lists.ts';
import { listSome, plural } from '../platform/text.ts';

/** The sentences for these warnings, without repeats. */
export const describeWarnings = (warnings: Warning[]) => unique(warnings.map(describeWarning));

export function describeWarning(warning: Warning): string {
  switch (warning.code) {
    case 'tracker_checkout':
      return `reviewing in a checkout of the private tracker ${warning.repo}, whose files the reviewers can read`;
    case 'uncommitted_left_out':
      return 'uncommitted work is left out; use --target worktree to include it';
    case 'other_trunk':
      return `this branch tracks ${warning.upstream}, whose own commits are part of the review; pass --base ${warning.upstream} to leave them out`;
    case 'merge_in_progress':
      return "a merge is in progress, so the review includes the other side's files; commit the merge to review only your own work";
    case 'base_ignored':
      return '--base is ignored, because a patch or a pull request has its own base';
    case 'glob_unmatched':
      return `${warning.flag} ${warning.glob} matches no changed file`;
    case 'not_utf8':
      return `changed lines are not valid UTF-8, so reviewers see a replacement mark in place of some characters: ${listSome(warning.paths)}`;
    case 'patch_not_applied':
      return `the patch does not apply to ${listSome(warning.paths)} here, so reviewers see those changes only in the diff`;
    case 'config_edited':
      return `${warning.path} is edited by work that is not on the trunk, so the trunk's version of that config counts`;
    case 'config_ignored':
      return `${listSome(warning.paths)} is ignored, because a config counts only at the top of the repository; move its settings there, or pass --project-root`;
    case 'stacked_branch':
      return `this branch is on top of ${warning.branch}, whose commits are part of the review; pass --stack to leave them out`;
    case 'outputs_left_out':
      return `reviewers were sent the cells of these notebooks, but not their outputs, which changed too: ${listSome(warning.paths)}`;
    case 'path_unchanged':
      return `${warning.path} has no changes to review`;
    case 'guidelines_missing':
      return `the trunk does not have these guidelines, so reviewers were not given them: ${listSome(warning.paths)}`;
    case 'secrets_masked':
      return `secrets were masked at ${listSome(warning.places, 50)}`;
    case 'description_masked':
      return `secrets were masked in the ${warning.field}, first at line ${warning.line}`;
    case 'no_reviewers_configured':
      return 'no reviewers are configured; pass --reviewers';
    case 'no_reviewers_installed':
      return 'no reviewer CLI is installed; `adversarial-review detect` says how to get one';
    case 'backend_caveat':
      return `${warning.reviewer}: ${warning.caveat}`;
    case 'effort_ignored':
      return `${warning.reviewer} has no effort setting, so "${warning.effort}" is ignored for it`;
    case 'unverified_safeguard':
      return `${warning.reviewer}: ${warning.risk}`;
    case 'reply_partly_read':
      return `${warning.reviewer}: ${warning.reason}`;
    case 'author_vendor':
      return `${warning.reviewer} answered with a model from ${warning.vendor}, like the author's, so it is no second opinion`;
    case 'second_look_failed':
      return `${warning.reviewer}'s second look failed, and its first stands: ${warning.reason}`;
    case 'single_vendor':
      return `every role is played by one vendor (${warning.vendor}), so they are not independent`;
    case 'scout_ignored':
      return '--scout does nothing unless the panel is personas';
    case 'scout_not_sent':
      return 'a dry run sends no scout, so the outside pool is used instead';
    case 'scout_failed':
      return `the scout failed, so the outside pool is used instead: ${warning.reason}`;
    case 'section_cut':
      return `a prompt has no room for all of the ${warning.section}, so reviewers see only the start; raise --brief-kb`;
    case 'diff_truncated':
      return `the diff is truncated, and these were not sent whole: ${listSome(warning.paths)}`;

    case 'empty_diff':
      return 'the diff is empty';
    case 'not_verified':
      return `${warning.reviewer} did not verify ${plural(warning.count, 'finding')}: ${warning.reason || 'it gave no verdict'}`;
    case 'not_grouped':
      return `${warning.reviewer} did not group the findings, so some may repeat another: ${warning.reason || 'its reply had no "groups"'}`;
    case 'no_tests_written':
      return `${warning.reviewer} was asked for tests of ${plural(warning.count, 'finding')}, and failed: ${warning.reason}`;
    case 'too_many_to_prove':
      return `only the ${warning.limit} most severe findings are tested, which leaves out ${warning.count}`;
    case 'proving_stopped':
      return `not every finding could be tested: ${warning.reason}`;
    case 'dependencies_stale':
      return `the change edits ${listSome(warning.paths)}, but tests run with the dependencies that are installed, which may be stale`;
    case 'ruling_ignored':
      return `${listSome(warning.reviewers)} called ${warning.id} fixed without a reason and changed code to show for it, so it stays open`;
    case 'no_ruling':
      return `the code of ${warning.id} was edited, but no reviewer said whether that fixes it, so it stays open; --full asks again`;
    case 'decision_lapsed':
      return `the code of ${warning.id} was edited after it was ${warning.decision}, and no reviewer raised it again; if the reason no longer holds, ${warning.isShared ? 'write /reopen' : 'pass --full'}`;
    case 'older_commit':
      return `this review is of commit ${warning.reviewed.slice(0, 8)}, and says nothing of the pull request's newest, ${warning.head.slice(0, 8)}`;
    case 'author_may_not_close':
      return `the trunk's config does not let a review by the pull request's author close a finding, so these stay open: ${listSome(warning.ids)}`;
    case 'ledger_not_saved':
      return `the ledger was not updated: ${warning.reason}`;
    case 'review_not_saved':
      return `the review was not saved: ${warning.reason}`;
    case 'dismissals_not_read':
      return `your dismissals could not be read, so none was applied: ${warning.reason}`;
    case 'command_ignored':
      return `a command that ${warning.by} wrote on the pull request is ignored: ${warning.reason}`;
    case 'not_posted':
      return `the review was not posted: ${warning.reason}`;
  }
}

export const addWarnings = (report: Report, warnings: Warning[]): Report => ({
  ...report,
  warnings: unique([...report.warnings, ...describeWarnings(warnings)]),
});
