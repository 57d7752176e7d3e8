name: Adversarial review

# This event has secrets even for a fork. Never check out or run the pull request's code in this workflow.
on:
  pull_request_target:
    types: [opened, synchronize, reopened, ready_for_review]

permissions: {}

concurrency:
  group: adversarial-review-${{ github.event.number }}
  cancel-in-progress: true

jobs:
  review:
    if: ${{ !github.event.pull_request.draft }}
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
      # On this event, this is your default branch. The project's config is read from it.
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/adversarial-review/.github/actions/review@COMMIT
        with:
          stage: review
          reviewers: ${{ matrix.reviewer }}
          packages: ${{ matrix.package }}
        env:
          CODEX_API_KEY: ${{ matrix.reviewer == 'codex' && secrets.CODEX_API_KEY || '' }}
          ANTHROPIC_API_KEY: ${{ matrix.reviewer == 'claude' && secrets.ANTHROPIC_API_KEY || '' }}

  publish:
    needs: review
    if: ${{ !cancelled() && needs.review.result != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: OWNER/adversarial-review/.github/actions/review@COMMIT
        with:
          stage: publish
          reviewers: codex,claude
