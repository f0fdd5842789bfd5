# The reusable workflow. docs/organisations.md shows how to call it.
name: Review

on:
  workflow_call:
    inputs:
      model: { type: string, required: true, description: "One model, or a list tried in order." }
      base-url: { type: string, required: true, description: "The provider's address." }
      api: { type: string, description: "chat, responses or messages." }
      reasoning-effort: { type: string, description: Sent only when set. }
      max-in-flight: { type: string, description: Most requests at once on one key. }
      time-budget: { type: string, description: Seconds for the whole review. }
      token-budget: { type: string, description: Tokens for one run. }
      pr-number: { type: string, description: The pull request of a manual run. }
      name: { type: string, default: diffpool, description: "The reviewer's name." }
      comment: { type: boolean, default: true, description: Whether to write to the pull request. }
      full: { type: boolean, default: false, description: Review everything again. }
      min-severity: { type: string, description: The lowest severity that is posted. }
      fail-on: { type: string, description: The lowest severity that fails the job. }
      fail-on-incomplete: { type: boolean, default: true, description: Whether an incomplete review fails the job. }
      exclude: { type: string, description: Globs to skip. }
      instructions: { type: string, description: "The team's own rules." }
      language: { type: string, description: The language of the findings. }
      runs-on: { type: string, default: ubuntu-latest, description: "A runner label, or a JSON list of labels." }
      source-repository: { type: string, description: "This workflow's repository, where the runner does not name it." }
      source-ref: { type: string, description: "This workflow's ref, where the runner does not name it." }
    secrets:
      # Not required, since a fork's run has none and must still be able to say so.
      api-keys: { required: false, description: The pool. }
      fallbacks: { required: false, description: "Further models, with their keys." }
      headers: { required: false, description: Extra HTTP headers. }
      pool-url: { required: false, description: A Redis or Valkey URL. }
      source-token: { required: false, description: "Reads this workflow's repository, when that is private." }
    outputs:
      status: { value: "${{ jobs.review.outputs.status }}", description: "complete, partial, unavailable or skipped." }
      high: { value: "${{ jobs.review.outputs.high }}", description: Open findings of high severity. }
      medium: { value: "${{ jobs.review.outputs.medium }}", description: Open findings of medium severity. }
      low: { value: "${{ jobs.review.outputs.low }}", description: Open findings of low severity. }

jobs:
  # The job has what its caller grants. Naming permissions here would make the optional ones required, or unusable.
  review: # zizmor: ignore[excessive-permissions]
    name: ${{ inputs.name }}
    if: >-
      vars.DIFFPOOL_PAUSED != 'true' &&
      (github.event_name != 'issue_comment' || (github.event.issue.pull_request && contains(github.event.comment.body, '/diffpool')))
    runs-on: ${{ startsWith(inputs.runs-on, '[') && fromJSON(inputs.runs-on) || inputs.runs-on }}
    # A push cancels the review of the push before it. Comments and manual runs queue in a group of their own.
    concurrency:
      group: >-
        diffpool-${{ inputs.name }}-${{ github.event.pull_request.number || github.event.issue.number || inputs.pr-number || github.run_id
        }}-${{ startsWith(github.event_name, 'pull_request') && 'push' || 'request' }}
      cancel-in-progress: ${{ startsWith(github.event_name, 'pull_request') }}
    outputs:
      status: ${{ steps.review.outputs.status }}
      high: ${{ steps.review.outputs.high }}
      medium: ${{ steps.review.outputs.medium }}
      low: ${{ steps.review.outputs.low }}
    steps:
      # "uses: ./" would run the caller's code, and a "uses:" ref cannot be an expression, so the action is checked out.
      - name: Find this workflow's own commit
        id: source
        shell: bash
        env:
          # The detour through JSON is for linters that do not know these two fields.
          REPOSITORY: ${{ inputs.source-repository || fromJSON(toJSON(job)).workflow_repository }}
          REF: ${{ inputs.source-ref || fromJSON(toJSON(job)).workflow_sha }}
        run: |
          if [ -z "$REPOSITORY" ] || [ -z "$REF" ]; then
            echo "::error::This runner does not say where the workflow comes from. Set source-repository and source-ref."
            exit 1
          fi
          printf 'repository=%s\nref=%s\n' "$REPOSITORY" "$REF" >> "$GITHUB_OUTPUT"

      - name: Get the action
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          repository: ${{ steps.source.outputs.repository }}
          ref: ${{ steps.source.outputs.ref }}
          token: ${{ secrets.source-token || github.token }}
          path: .diffpool
          persist-credentials: false

      # The action fetches the caller's commits itself, and reads the rules from the caller's base branch.
      - name: Review
        id: review
        uses: ./.diffpool
        with:
          api-keys: ${{ secrets.api-keys }}
          fallbacks: ${{ secrets.fallbacks }}
          headers: ${{ secrets.headers }}
          pool-url: ${{ secrets.pool-url }}
          model: ${{ inputs.model }}
          base-url: ${{ inputs.base-url }}
          api: ${{ inputs.api }}
          reasoning-effort: ${{ inputs.reasoning-effort }}
          max-in-flight: ${{ inputs.max-in-flight }}
          time-budget: ${{ inputs.time-budget }}
          token-budget: ${{ inputs.token-budget }}
          pr-number: ${{ inputs.pr-number }}
          name: ${{ inputs.name }}
          comment: ${{ inputs.comment }}
          full: ${{ inputs.full }}
          min-severity: ${{ inputs.min-severity }}
          fail-on: ${{ inputs.fail-on }}
          fail-on-incomplete: ${{ inputs.fail-on-incomplete }}
          exclude: ${{ inputs.exclude }}
          instructions: ${{ inputs.instructions }}
          language: ${{ inputs.language }}
