# Needs the CI/CD variables ICELIFT_URL, ICELIFT_VIEWER_TOKEN and ICELIFT_EDITOR_TOKEN; see README.md.
default:
  image: alpine:3.22
  before_script:
    - apk add --no-cache curl git

variables:
  # The script compares with an earlier commit, which a shallow clone may lack.
  GIT_DEPTH: "0"

validate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - ICELIFT_TOKEN="$ICELIFT_VIEWER_TOKEN" sh ci/schema.sh validate "$CI_MERGE_REQUEST_DIFF_BASE_SHA"

apply:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  # One apply at a time. As a deployment, an outdated one is not run after a newer one.
  resource_group: lake
  environment: lake
  script:
    - ICELIFT_TOKEN="$ICELIFT_EDITOR_TOKEN" sh ci/schema.sh apply "$CI_COMMIT_BEFORE_SHA"
