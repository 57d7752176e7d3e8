# Reviews the pull request that started the workflow, and publishes the result. docs/ci.md shows how to use it.
name: Adversarial review
description: Has other vendors' coding CLIs review a pull request, and posts what they find.

inputs:
  reviewers:
    description: The reviewers, separated by commas. A missing report from one of them is a gap.
    default: codex,claude
  packages:
    description: The npm packages of the reviewers' CLIs, separated by spaces.
    default: "@openai/codex@0.177.3 @anthropic-ai/claude-code@2.1.358"
  args:
    description: More flags for `run`, separated by spaces.
    default: ""
  fail-on:
    description: Fail on a finding of this severity or above, or on a gap. Leave it empty to keep the review advisory.
    default: high
  sarif:
    description: Set to true to upload the findings to code scanning.
    default: "false"
  stage:
    description: "`all`, or `review` and `publish` in separate jobs, so that the job that can write runs no model."
    default: all
  token:
    description: The token that reads the pull request and posts on it.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the merged JSON report. The stage `review` has none.
    value: ${{ steps.post.outputs.report }}

runs:
  using: composite
  steps:
    - name: Check the inputs
      shell: bash
      env:
        STAGE: ${{ inputs.stage }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
      run: |
        [[ $STAGE =~ ^(all|review|publish)$ ]] || { echo "stage takes all, review or publish" >&2; exit 2; }
        [[ $PULL_REQUEST ]] || { echo "there is no pull request; run this on the event pull_request" >&2; exit 2; }
        mkdir -p "$RUNNER_TEMP/adversarial-review/reports"

    - uses: actions/setup-node@v6
      with:
        node-version: 22
        package-manager-cache: false

    # npm runs outside the workspace, so that the project's .npmrc has no say in what is installed.
    - name: Install the tool
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run build
        npm install --global --ignore-scripts .

    # npm 12 runs a package's install script only if it is named, and these three do not work without theirs.
    - name: Install the reviewers
      if: inputs.stage != 'publish'
      shell: bash
      env:
        PACKAGES: ${{ inputs.packages }}
      run: |
        cd "$RUNNER_TEMP"
        read -ra packages <<< "${PACKAGES//$'\n'/ }"
        ((${#packages[@]} == 0)) || npm install --global --allow-scripts=@anthropic-ai/claude-code,@xai-official/grok,opencode-ai --no-audit --no-fund "${packages[@]}"

    # codex's sandbox needs user namespaces, which Ubuntu restricts. A machine of your own is left as it is.
    - name: Allow codex's sandbox
      if: inputs.stage != 'publish' && contains(inputs.packages, '@openai/codex') && runner.environment == 'github-hosted' && runner.os == 'Linux'
      shell: bash
      run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0

    - name: Review
      id: review
      if: inputs.stage != 'publish'
      shell: bash
      env:
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
        REVIEWERS: ${{ inputs.reviewers }}
        ARGS: ${{ inputs.args }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: |
        export GH_HOST=${GITHUB_SERVER_URL#*://}
        read -ra args <<< "${ARGS//$'\n'/ }"
        # A job that is run again has the same name, so its report replaces the one that failed.
        report=$RUNNER_TEMP/adversarial-review/reports/$(git hash-object --stdin <<< "$GITHUB_JOB $REVIEWERS $ARGS")
        adversarial-review run --target "$PULL_REQUEST" --reviewers "$REVIEWERS" "${args[@]}" --format json --output "$report.json"
        echo "name=${report##*/}" >> "$GITHUB_OUTPUT"

    - if: inputs.stage == 'review'
      uses: actions/upload-artifact@v6
      with:
        name: adversarial-review-${{ steps.review.outputs.name }}
        path: ${{ runner.temp }}/adversarial-review/reports/*.json
        overwrite: true

    # "Re-run failed jobs" retries only a job that has failed.
    - name: Check that the reviewers answered
      if: inputs.stage == 'review' && inputs.fail-on != ''
      shell: bash
      env:
        NAME: ${{ steps.review.outputs.name }}
      run: |
        node -e '
          const { complete, reviewers, unread_records } = require(process.argv[1]);
          process.exitCode = !complete && (unread_records || reviewers.some((one) => one.status !== "ok")) ? 3 : 0;
        ' "$RUNNER_TEMP/adversarial-review/reports/$NAME.json"

    - if: inputs.stage == 'publish'
      uses: actions/download-artifact@v7
      with:
        pattern: adversarial-review-*
        path: ${{ runner.temp }}/adversarial-review/reports
        merge-multiple: true

    - name: Post
      id: post
      if: inputs.stage != 'review'
      shell: bash
      env:
        REVIEWERS: ${{ inputs.reviewers }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
      run: |
        export GH_HOST=${GITHUB_SERVER_URL#*://}
        cd "$RUNNER_TEMP/adversarial-review"
        adversarial-review merge reports/*.json --expect "$REVIEWERS" --post --format json --output report.json
        adversarial-review show report.json --format sarif --output report.sarif
        adversarial-review show report.json --format markdown >> "$GITHUB_STEP_SUMMARY"
        echo "report=$PWD/report.json" >> "$GITHUB_OUTPUT"

    # A private repository needs Code Security for this. The gate below runs even if it fails.
    - if: inputs.stage != 'review' && inputs.sarif == 'true'
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ runner.temp }}/adversarial-review/report.sarif
        category: adversarial-review
        ref: refs/pull/${{ github.event.pull_request.number }}/head
        sha: ${{ github.event.pull_request.head.sha }}

    - name: Gate
      if: inputs.stage != 'review' && inputs.fail-on != ''
      shell: bash
      env:
        REPORT: ${{ steps.post.outputs.report }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: adversarial-review show "$REPORT" --format text --fail-on "$FAIL_ON"
