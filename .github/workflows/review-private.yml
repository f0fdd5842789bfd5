# Written by "npm run generate" from review.yml. docs/organisations.md says which of the two to call.
name: Review

on:
  workflow_call:
    inputs:
      model: { type: string, required: true, description: "One model, or a list tried in order on this endpoint." }
      base-url: { type: string, required: true, description: "The provider's address. `/v1` is added when the path has no version." }
      api: { type: string, description: "The wire format: `chat`, `responses` or `messages`. Unset, it follows a pasted endpoint path, is `messages` for Anthropic's host and for paths such as `/anthropic`, and else `chat`." }
      temperature: { type: string, description: "Sent only when set." }
      reasoning-effort: { type: string, description: "Sent only when set, in the provider's own words, such as `low`." }
      max-output-tokens: { type: string, description: "Most tokens of one reply, thinking included. Unset, the model may write as much as it can." }
      max-in-flight: { type: string, default: "8", description: "Most requests at once on one key, over all runs when `pool-url` is set." }
      hedge: { type: boolean, default: true, description: "Send a second copy of a request that is far slower than its peers, for at most 15% more requests." }
      idle-timeout: { type: string, default: "300", description: "Seconds without an event or a keep-alive before a request is given up." }
      request-timeout: { type: string, description: "Seconds for one whole request. Unset, a request may take as long as it shows signs of life." }
      time-budget: { type: string, default: "900", description: "Seconds for the whole review. What is done by then is published." }
      token-budget: { type: string, default: "2000000", description: "Input plus output tokens for one run. 0 is unlimited." }
      prices: { type: string, description: "A YAML map of model to `{input, cached-input, cache-write, output}`, in US dollars a million tokens. Unset, a built-in table is used." }
      max-chunk-chars: { type: string, default: "120000", description: "Most characters of code in one conversation: the diff, its context and what the model asks for." }
      fail-on-incomplete: { type: boolean, default: true, description: "Whether a `partial` or `unavailable` review fails." }
      config-file: { type: string, default: ".github/diffpool.yml", description: "Read from the base branch's tip. `none` ignores it." }
      defaults: { type: string, description: "An organisation's rules, as YAML in the config file's form. A repository's file may override them." }
      pr-number: { type: string, description: "The pull request to review on `workflow_dispatch`." }
      name: { type: string, default: "diffpool", description: "Names this reviewer's summary, threads, status and artifact, so that two can share a pull request." }
      comment: { type: boolean, default: true, description: "`false` writes only the artifact and the job summary." }
      retention-days: { type: string, default: "14", description: "How long the artifact is kept." }
      full: { type: boolean, default: false, description: "Review everything again." }
      min-severity: { type: string, description: "The lowest severity that is posted: `high`, `medium` or `low`." }
      fail-on: { type: string, description: "Fail while a finding of this severity or above is open. Not below `min-severity`." }
      max-comments: { type: string, description: "Inline comments a run, most severe first. The rest are listed in the summary." }
      exclude: { type: string, description: "Globs to skip, on top of the built-in filter. They are never sent, not even as context." }
      include: { type: string, description: "Globs to take back out of the built-in filter." }
      instructions: { type: string, description: "The team's own rules. Those of all layers are joined." }
      language: { type: string, description: "The language that findings are written in." }
      verify: { type: string, description: "Check each finding with a second request before it is posted." }
      dismiss-by: { type: string, description: "Who can dismiss a finding: `write` (anyone with write access), `non-author` (the same, except the pull request's author) or `maintain`." }
      replies: { type: string, description: "Answer replies in a finding's thread, when the workflow runs on `pull_request_review_comment`." }
      learn: { type: string, description: "Use the reasons given for dismissals on this repository's merged pull requests." }
      runs-on: { type: string, default: ubuntu-latest, description: "A runner label, or a JSON list of labels." }
    # None is required, since a fork's run has no secrets and must still be able to say so.
    secrets:
      api-keys: { required: false, description: "The pool: keys separated by commas or new lines, or `none` for a server without keys." }
      fallbacks: { required: false, description: "A YAML list of `{model, base-url, api, api-keys, temperature, reasoning-effort, max-output-tokens, headers}`, tried after `model`." }
      headers: { required: false, description: "Extra HTTP headers for this endpoint, one `Name: value` a line. Their values are masked, except for `Referer`, `X-Title` and the like." }
      pool-url: { required: false, description: "A Redis or Valkey URL, to share the pool between runs." }
      github-token: { required: false, description: "The token that reads the pull request and posts the review." }
    outputs:
      status: { value: "${{ jobs.review.outputs.status }}", description: "`complete`, `partial`, `unavailable` or `skipped`." }
      high: { value: "${{ jobs.review.outputs.high }}", description: "Open findings of high severity, those of earlier pushes included." }
      medium: { value: "${{ jobs.review.outputs.medium }}", description: "Open findings of medium severity, those of earlier pushes included." }
      low: { value: "${{ jobs.review.outputs.low }}", description: "Open findings of low severity, those of earlier pushes included." }
      cost: { value: "${{ jobs.review.outputs.cost }}", description: "This run's cost in US dollars, or empty when a price is unknown." }

jobs:
  # The job has what its caller grants. Naming permissions here would make the optional ones required, or unusable.
  review:
    # zizmor: ignore[excessive-permissions]
    # A reply's job is a check on the pull request too. Under the review's name, it would replace the review's result.
    name: ${{ inputs.name }}${{ (github.event.comment || github.event_name == 'workflow_dispatch') && ' request' || '' }}
    if: >-
      vars.DIFFPOOL_PAUSED != 'true' && (!github.event.comment || github.event.comment.in_reply_to_id || contains(github.event.comment.body, '/diffpool'))
    runs-on: ${{ startsWith(inputs.runs-on, '[') && fromJSON(inputs.runs-on) || inputs.runs-on }}
    # Only pull request events have a number. Every other run gets a group of its own, so that none is dropped.
    concurrency:
      group: diffpool-${{ inputs.name }}-${{ github.event.number || github.run_id }}
      cancel-in-progress: ${{ github.event.action == 'synchronize' }}
    outputs:
      status: ${{ steps.review.outputs.status }}
      high: ${{ steps.review.outputs.high }}
      medium: ${{ steps.review.outputs.medium }}
      low: ${{ steps.review.outputs.low }}
      cost: ${{ steps.review.outputs.cost }}
    steps:
      # The action fetches the caller's commits itself, and reads the rules from the caller's base branch.
      - name: Review
        id: review
        uses: $/.github/actions/review
        with:
          api-keys: ${{ secrets.api-keys }}
          model: ${{ inputs.model }}
          base-url: ${{ inputs.base-url }}
          api: ${{ inputs.api }}
          temperature: ${{ inputs.temperature }}
          reasoning-effort: ${{ inputs.reasoning-effort }}
          max-output-tokens: ${{ inputs.max-output-tokens }}
          headers: ${{ secrets.headers }}
          fallbacks: ${{ secrets.fallbacks }}
          max-in-flight: ${{ inputs.max-in-flight }}
          hedge: ${{ inputs.hedge }}
          idle-timeout: ${{ inputs.idle-timeout }}
          request-timeout: ${{ inputs.request-timeout }}
          time-budget: ${{ inputs.time-budget }}
          token-budget: ${{ inputs.token-budget }}
          prices: ${{ inputs.prices }}
          max-chunk-chars: ${{ inputs.max-chunk-chars }}
          pool-url: ${{ secrets.pool-url }}
          fail-on-incomplete: ${{ inputs.fail-on-incomplete }}
          config-file: ${{ inputs.config-file }}
          defaults: ${{ inputs.defaults }}
          github-token: ${{ secrets.github-token || github.token }}
          pr-number: ${{ inputs.pr-number }}
          name: ${{ inputs.name }}
          comment: ${{ inputs.comment }}
          retention-days: ${{ inputs.retention-days }}
          full: ${{ inputs.full }}
          min-severity: ${{ inputs.min-severity }}
          fail-on: ${{ inputs.fail-on }}
          max-comments: ${{ inputs.max-comments }}
          exclude: ${{ inputs.exclude }}
          include: ${{ inputs.include }}
          instructions: ${{ inputs.instructions }}
          language: ${{ inputs.language }}
          verify: ${{ inputs.verify }}
          dismiss-by: ${{ inputs.dismiss-by }}
          replies: ${{ inputs.replies }}
          learn: ${{ inputs.learn }}
