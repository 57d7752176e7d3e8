name: Adversarial review

# This event has secrets. Never check out or run the pull request's code in this workflow.
on: pull_request_target

permissions: {}

concurrency:
  group: adversarial-review-${{ github.event.number }}
  cancel-in-progress: true

env:
  INSTALL: |
    git clone --quiet "$TOOL_URL" "$RUNNER_TEMP/tool" && cd "$RUNNER_TEMP/tool"
    git checkout --quiet "$TOOL_COMMIT"
    npm ci && npm pack && npm install -g ./adversarial-review-*.tgz
  TOOL_URL: ${{ vars.ADVERSARIAL_REVIEW_URL }}
  TOOL_COMMIT: ${{ vars.ADVERSARIAL_REVIEW_COMMIT }}

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { reviewer: codex, package: "@openai/codex@0.177.3" }
          - { reviewer: claude, package: "@anthropic-ai/claude-code@2.1.358" }
    steps:
      # The base branch, for the project's config.
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bash -ec "$INSTALL" && npm install -g "$PACKAGE"
        env:
          PACKAGE: ${{ matrix.package }}
      # codex's sandbox needs user namespaces, which Ubuntu restricts.
      - if: matrix.reviewer == 'codex'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: adversarial-review run --target "pr:$PR" --reviewers "$REVIEWER" --output "$RUNNER_TEMP/$REVIEWER.json"
        env:
          PR: ${{ github.event.number }}
          REVIEWER: ${{ matrix.reviewer }}
          GH_TOKEN: ${{ github.token }}
          CODEX_API_KEY: ${{ matrix.reviewer == 'codex' && secrets.CODEX_API_KEY || '' }}
          ANTHROPIC_API_KEY: ${{ matrix.reviewer == 'claude' && secrets.ANTHROPIC_API_KEY || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.reviewer }}
          path: ${{ runner.temp }}/${{ matrix.reviewer }}.json

  merge:
    needs: review
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: read
      contents: read
      pull-requests: write
      security-events: write
    env:
      EXPECTED: codex,claude
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bash -ec "$INSTALL"
      - uses: actions/download-artifact@v4
        with:
          pattern: report-*
          path: reports
          merge-multiple: true
      - run: adversarial-review merge reports/*.json --expect "$EXPECTED" --post --format sarif --output review.sarif
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: review.sarif
          category: adversarial-review
          ref: refs/pull/${{ github.event.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
      # Leave this step out to keep the review advisory.
      - run: adversarial-review merge reports/*.json --expect "$EXPECTED" --format markdown --fail-on high >> "$GITHUB_STEP_SUMMARY"
