# Docket's gate for GitLab. Copy it into your repository and `include` it. See docs/ci.md.
# DOCKET_GITLAB_TOKEN, a masked variable with a token of scope `api`, adds the commit status and the comment.
docket:
  stage: test
  image: node:22
  # One job at a time has a branch's state folder.
  resource_group: docket-$CI_COMMIT_REF_SLUG
  variables:
    DOCKET: node_modules/.bin/docket
    DOCKET_SUITE: docket.yaml
    DOCKET_TIER: full
    # More flags of `docket ci`, such as --no-baseline for a first release, or --leave-waiting on a team's server.
    DOCKET_FLAGS: ""
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables: { DOCKET_STATE: $CI_COMMIT_SHA }
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE == "schedule"
      variables: { DOCKET_STATE: default, DOCKET_TIER: full, DOCKET_PURPOSE: --schedule=gitlab }
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables: { DOCKET_STATE: default, DOCKET_TIER: full, DOCKET_PURPOSE: --release }
  # This commit's own state if the job ran before, and otherwise the default branch's, which holds the release.
  cache:
    key: docket-$DOCKET_STATE
    fallback_keys: [docket-default]
    paths: [.docket]
    when: always
    # Or merge requests could not read the release.
    unprotect: true
  before_script:
    - npm ci
    # A shallow clone lacks the base commit. Whether the run can do without is for Docket to say.
    - BASE="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - '[ -z "$BASE" ] || git cat-file -e "$BASE" || git fetch --quiet --no-tags --depth=1 origin "$BASE" || true'
  script:
    - '"$DOCKET" ci "--tier=$DOCKET_TIER" $DOCKET_PURPOSE $DOCKET_FLAGS -- "$DOCKET_SUITE"'
  # Nothing outlives the job, so webhooks get one more try. Temporal's own files are of no use to another.
  after_script:
    - '[ -n "$DOCKET_DATABASE_URL" ] || "$DOCKET" notify latest || true'
    - '"$DOCKET" stop'
    - rm -rf .docket/temporal
  artifacts:
    when: always
    expose_as: Docket summary
    paths: [docket-report/summary.md]
    reports:
      junit: docket-report/junit.xml
      codequality: docket-report/code-quality.json
