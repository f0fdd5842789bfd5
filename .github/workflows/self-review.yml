name: Self-review

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]

permissions: {}

jobs:
  review:
    if: ${{ !github.event.pull_request.draft && vars.DIFFPOOL_MODEL != '' }}
    permissions:
      contents: read
      pull-requests: write
    uses: ./.github/workflows/review.yml
    with:
      model: ${{ vars.DIFFPOOL_MODEL }}
      base-url: ${{ vars.DIFFPOOL_BASE_URL }}
    secrets:
      api-keys: ${{ secrets.DIFFPOOL_API_KEYS }}
