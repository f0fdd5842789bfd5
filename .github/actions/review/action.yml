# Written by "npm run generate" from src/config/schema.ts.
name: diffpool
description: Reviews a pull request's diff with a language model, through a pool of your own API keys.
branding:
  icon: git-pull-request
  color: blue
inputs:
  api-keys:
    description: 'The pool: keys separated by commas or new lines, or `none` for a server without keys.'
    required: true
  model:
    description: One model, or a list tried in order on this endpoint.
    required: true
  base-url:
    description: The provider's address. `/v1` is added when the path has no version.
    required: true
  api:
    description: "The wire format: `chat`, `responses` or `messages`. Unset, it follows a pasted endpoint path, is `messages` for Anthropic's host and for paths such as `/anthropic`, and else `chat`."
  temperature:
    description: Sent only when set.
  reasoning-effort:
    description: Sent only when set, in the provider's own words, such as `low`.
  max-output-tokens:
    description: Most tokens of one reply, thinking included. Unset, the model may write as much as it can.
  headers:
    description: 'Extra HTTP headers for this endpoint, one `Name: value` a line. Their values are masked, except for `Referer`, `X-Title` and the like.'
  fallbacks:
    description: A YAML list of `{model, base-url, api, api-keys, temperature, reasoning-effort, max-output-tokens, headers}`, tried after `model`.
  max-in-flight:
    description: Most requests at once on one key, over all runs when `pool-url` is set.
    default: '8'
  hedge:
    description: Send a second copy of a request that is far slower than its peers, for at most 15% more requests.
    default: 'true'
  idle-timeout:
    description: Seconds without an event or a keep-alive before a request is given up.
    default: '300'
  request-timeout:
    description: Seconds for one whole request. Unset, a request may take as long as it shows signs of life.
  time-budget:
    description: Seconds for the whole review. What is done by then is published.
    default: '900'
  token-budget:
    description: Input plus output tokens for one run. 0 is unlimited.
    default: '2000000'
  prices:
    description: A YAML map of model to `{input, cached-input, cache-write, output}`, in US dollars a million tokens. Unset, a built-in table is used.
  max-chunk-chars:
    description: 'Most characters of code in one conversation: the diff, its context and what the model asks for.'
    default: '120000'
  pool-url:
    description: A Redis or Valkey URL, to share the pool between runs.
  fail-on-incomplete:
    description: Whether a `partial` or `unavailable` review fails.
    default: 'true'
  config-file:
    description: Read from the base branch's tip. `none` ignores it.
    default: .github/diffpool.yml
  defaults:
    description: An organisation's rules, as YAML in the config file's form. A repository's file may override them.
  github-token:
    description: The token that reads the pull request and posts the review.
    default: ${{ github.token }}
  pr-number:
    description: The pull request to review on `workflow_dispatch`.
  name:
    description: Names this reviewer's summary, threads, status and artifact, so that two can share a pull request.
    default: diffpool
  comment:
    description: '`false` writes only the artifact and the job summary.'
    default: 'true'
  retention-days:
    description: How long the artifact is kept.
    default: '14'
  full:
    description: Review everything again.
    default: 'false'
  min-severity:
    description: 'The lowest severity that is posted: `high`, `medium` or `low`. Unset, it comes from the config file or `defaults`, or is `medium`.'
  fail-on:
    description: Fail while a finding of this severity or above is open. Not below `min-severity`. Unset, it comes from the config file or `defaults`, or is `none`.
  max-comments:
    description: Inline comments a run, most severe first. The rest are listed in the summary. Unset, it comes from the config file or `defaults`, or is `20`.
  exclude:
    description: Globs to skip, on top of the built-in filter. They are never sent, not even as context.
  include:
    description: Globs to take back out of the built-in filter.
  instructions:
    description: The team's own rules. Those of all layers are joined.
  language:
    description: The language that findings are written in.
  verify:
    description: Check each finding with a second request before it is posted. Unset, it comes from the config file or `defaults`, or is `true`.
  dismiss-by:
    description: "Who can dismiss a finding: `write` (anyone with write access), `non-author` (the same, except the pull request's author) or `maintain`. Unset, it comes from the config file or `defaults`, or is `write`."
  replies:
    description: Answer replies in a finding's thread, when the workflow runs on `pull_request_review_comment`. Unset, it comes from the config file or `defaults`, or is `true`.
  learn:
    description: Use the reasons given for dismissals on this repository's merged pull requests. Unset, it comes from the config file or `defaults`, or is `true`.
outputs:
  status:
    description: '`complete`, `partial`, `unavailable` or `skipped`.'
  high:
    description: Open findings of high severity, those of earlier pushes included.
  medium:
    description: Open findings of medium severity, those of earlier pushes included.
  low:
    description: Open findings of low severity, those of earlier pushes included.
  cost:
    description: This run's cost in US dollars, or empty when a price is unknown.
  report-path:
    description: The path of `report.json` on the runner. The other formats are in the same folder.
runs:
  using: node24
  main: ../../../dist/action.js
