name: Self-review

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, edited]
  pull_request_review_comment:
    types: [created]
  issue_comment: # zizmor: ignore[dangerous-triggers] No pull request code runs.
    types: [created]
  merge_group:

permissions: {}

jobs:
  review:
    if: vars.DIFFPOOL_MODEL != '' && (github.event.comment || !github.event.pull_request.draft)
    permissions:
      contents: read
      pull-requests: write
      statuses: write
    uses: ./.github/workflows/review.yml
    with:
      model: ${{ vars.DIFFPOOL_MODEL }}
      base-url: ${{ vars.DIFFPOOL_BASE_URL }}
    secrets:
      api-keys: ${{ secrets.DIFFPOOL_API_KEYS }}
