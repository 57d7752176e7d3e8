# Reviews every merge request that is not a draft. docs/ci.md lists the variables that you need to set.
adversarial-review:
  image: node:22-trixie
  needs: []
  interruptible: true
  # Two pipelines of one merge request could otherwise both post the same finding.
  resource_group: adversarial-review-$CI_MERGE_REQUEST_IID
  timeout: 20 minutes
  rules:
    - if: $CI_MERGE_REQUEST_DRAFT == "true"
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
  variables:
    REVIEWERS: claude,gemini
    REVIEWER_PACKAGES: "@anthropic-ai/claude-code@2.1.358 @google/gemini-cli@0.72.0"
    GLAB_VERSION: 1.91.0
    GITLAB_HOST: $CI_SERVER_URL
  before_script:
    - work=$(mktemp -d)
    # Debian's glab is too old: it passes the token on when it is redirected to another host.
    - curl --fail --silent --show-error --location --output "$work/glab.deb" "https://gitlab.com/gitlab-org/cli/-/releases/v$GLAB_VERSION/downloads/glab_${GLAB_VERSION}_linux_$(dpkg --print-architecture).deb"
    - dpkg --install "$work/glab.deb"
    - git clone --quiet "$ADVERSARIAL_REVIEW_URL" "$work/tool"
    - git -C "$work/tool" checkout --quiet "$ADVERSARIAL_REVIEW_COMMIT"
    # npm runs outside the project, so that its .npmrc has no say in what is installed.
    - (cd "$work/tool" && npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build && npm install --global --ignore-scripts .)
    - (cd "$work" && npm install --global --allow-scripts=@anthropic-ai/claude-code,@xai-official/grok,opencode-ai --no-audit --no-fund $REVIEWER_PACKAGES)
  script:
    - adversarial-review run --target "$CI_MERGE_REQUEST_PROJECT_URL/-/merge_requests/$CI_MERGE_REQUEST_IID" --reviewers "$REVIEWERS" --format json --output "$work/report.json"
    # Take out --fail-on to keep the review advisory.
    - adversarial-review merge "$work/report.json" --expect "$REVIEWERS" --post --format codequality --output gl-code-quality-report.json --fail-on high
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
