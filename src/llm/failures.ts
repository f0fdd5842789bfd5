// Classifies a provider's errors. The status alone does not identify the cause, so the body is read too.
import { REDACTED, type Redactor } from '../util/redactor.js';
import { shorten } from '../util/text.js';

/** docs/pool.md says how each kind is handled. */
export type FailureKind =
  | 'key'
  | 'forbidden'
  | 'rate-limit'
  | 'too-large'
  | 'cut-off'
  | 'parameter'
  | 'filtered'
  | 'no-model'
  | 'address'
  | 'unreachable'
  | 'rejected'
  | 'unreadable'
  | 'timeout'
  | 'outage';

export interface LlmFailure {
  kind: FailureKind;
  /** Written by diffpool, so it is safe for a comment or an artifact. */
  reason: string;
  /** The provider's message, for the log only. */
  detail?: string;
  waitMs?: number;
  /** For `too-large`: the share of the request that would fit, when the provider says. */
  fits?: number;
}

interface Rule {
  kind: FailureKind;
  reason: string;
  /** Missing means any status. An error inside a stream has status 200 unless it names its own. */
  status?: (status: number) => boolean;
  text?: RegExp;
}

const among =
  (...statuses: number[]) =>
  (status: number): boolean =>
    statuses.includes(status);
const notAnOutage = (status: number): boolean => status < 500;

const WRONG_ADDRESS = 'base-url does not lead to a model API';
const NO_MODEL = 'the model does not exist, is retired, or is not available to this key; check model';

// The first matching rule wins.
const RULES: Rule[] = [
  {
    kind: 'address',
    reason: 'base-url redirects, and redirects are not followed; use the final address',
    status: (status) => status >= 300 && status < 400,
  },
  { kind: 'rate-limit', reason: 'too much spending is in flight', text: /in_flight_budget/ },
  {
    kind: 'too-large',
    reason: "the request is above the key's whole token limit",
    text: /request too large for|Limit:? \d+, Requested:? \d+/i,
  },
  {
    kind: 'parameter',
    reason: "the output cap leaves no room in the model's context window",
    status: among(400),
    text: /max_(completion_)?tokens\W+(is )?too large|\d{4,} in the completion/,
  },
  {
    kind: 'too-large',
    reason: "the request is too long for the model's context window",
    text: /context.length.exceeded|exceed_context_size|prompt is too long|request_too_large|maximum (context|prompt) length|input token count|reduce the length|exceeds? (the )?(available |model's )?context (window|size|limit|length)|input is too long/i,
  },
  { kind: 'too-large', reason: 'the request is too large for the endpoint', status: among(413) },
  {
    kind: 'key',
    reason: 'its daily quota is used up',
    status: among(200, 429),
    text: /quotaId\W+[\w-]*PerDay|free-models-per-day|daily (quota|limit)/i,
  },
  {
    kind: 'key',
    reason: 'it has no credit left',
    status: notAnOutage,
    text: /insufficient_(user_)?quota|credit_balance_exhausted|(usage|spend)_limit_(exceeded|reached)|credit balance is too low|reached your specified|billing_(error|hard_limit|not_active)|used all available credits|insufficient (balance|credits)|key limit exceeded/i,
  },
  { kind: 'key', reason: 'it has no credit left', status: among(402) },
  { kind: 'outage', reason: 'the provider is overloaded', text: /overloaded|high demand|上游负载已饱和/i },
  { kind: 'rate-limit', reason: 'rate limited', status: among(429) },
  {
    kind: 'filtered',
    reason: "the provider's content filter refused it",
    status: notAnOutage,
    text: /content.?(filter|policy|management)|moderation|guardrail|flagged|"reasons"|invalid_prompt|cyber_policy|PROHIBITED_CONTENT/i,
  },
  {
    kind: 'key',
    reason: 'it is wrong or revoked',
    status: notAnOutage,
    text: /incorrect api key|api.key.(is )?(invalid|not valid|expired)|invalid.(x-)?api.key|authentication_error/i,
  },
  { kind: 'key', reason: 'it is wrong, revoked or not allowed from this address', status: among(401) },
  {
    kind: 'no-model',
    reason: NO_MODEL,
    text: /model_not_found|model_decommissioned|DeploymentNotFound|无可用渠道|no endpoints found|not_found_error.{0,40}model/i,
  },
  {
    kind: 'key',
    reason: 'its account is suspended, or not allowed here',
    status: notAnOutage,
    text: /organization_on_hold|suspended|deactivated|permission_(error|denied)|FAILED_PRECONDITION|unsupported_country|(location|region|territory).{0,30}not supported/i,
  },
  {
    kind: 'parameter',
    reason: 'the endpoint refused a parameter',
    status: among(400, 422),
    text: /temperature|response_format|json_schema|json_object|text\.format|structured output|stream_options|include_usage|effort|\breasoning\b|output_config|cache_control|max_tokens/i,
  },
  {
    kind: 'no-model',
    reason: NO_MODEL,
    status: among(200, 400, 403, 404, 410, 422),
    text: /\bmodels?\b.{0,120}(not (found|exist|available)|retired|decommissioned|deprecated|no longer)|(unknown|invalid|not a valid|no such|access to) model|supported (API )?model names/i,
  },
  { kind: 'address', reason: `${WRONG_ADDRESS}; check base-url and api`, status: among(404, 405, 410, 501) },
  {
    kind: 'address',
    reason: 'the proxy refused the request; check the proxy variables and base-url',
    status: among(407),
  },
  {
    kind: 'address',
    reason: `${WRONG_ADDRESS} but to a web page; check base-url`,
    status: (status) => status < 408,
    text: /^\s*<(!doctype|html|head|body)/i,
  },
  { kind: 'forbidden', reason: 'it was refused', status: among(403) },
  {
    kind: 'rate-limit',
    reason: 'rate limited',
    status: among(200),
    text: /rate.?limit|RESOURCE_EXHAUSTED|slow_down|ramp_limit/i,
  },
  {
    kind: 'rejected',
    reason: 'the endpoint rejected the request; the log has its message',
    status: (status) => status >= 400 && status < 500 && !among(408, 409, 425, 498, 499)(status),
  },
];

const OTHERWISE: Rule = { kind: 'outage', reason: 'the provider failed' };

/** `shouldRetry` is the x-should-retry header, which turns an unexplained 4xx into an outage. */
export function classify(httpStatus: number, body: string, shouldRetry?: string): LlmFailure {
  const status = httpStatus === 200 ? Number(/"(?:code|status)": ?"?([45]\d\d)\b/.exec(body)?.[1] ?? 200) : httpStatus;
  const rule = RULES.find((rule) => (rule.status?.(status) ?? true) && (rule.text?.test(body) ?? true)) ?? OTHERWISE;
  const { kind, reason } = rule.kind === 'rejected' && shouldRetry === 'true' ? OTHERWISE : rule;
  const where = httpStatus === 200 ? 'inside HTTP 200' : `HTTP ${httpStatus}`;
  return {
    kind,
    reason: `${reason} (${where})`,
    detail: body,
    fits: kind === 'too-large' ? shareThatFits(body) : undefined,
  };
}

/** Such messages name the limit and the request's size, in either order, as their first two large numbers. */
function shareThatFits(body: string): number | undefined {
  const message = /"message": ?"((?:[^"\\]|\\.)*)"/.exec(body)?.[1] ?? body;
  const numbers = message
    .match(/(?<=[\s(])(\d{1,3}(,\d{3})+|\d{3,9})(?![\w-])/g)
    ?.map((digits) => Number(digits.replaceAll(',', '')));
  const [a, b] = numbers ?? [];
  return a && b && a !== b ? Math.min(a, b) / Math.max(a, b) : undefined;
}

export const NOT_AN_API: LlmFailure = { kind: 'address', reason: `${WRONG_ADDRESS} but to a web page; check base-url` };

export const UNREADABLE: LlmFailure = {
  kind: 'unreadable',
  reason: "the model's reply was empty or not the JSON that was asked for",
};

export function timedOut(ms: number): LlmFailure {
  return { kind: 'timeout', reason: `no complete answer arrived within request-timeout (${ms / 1000} s)` };
}

/** The provider's message, for a log. It may echo a key, whole or in part as in "sk-ab***yz". */
export function quoteProvider({ detail }: LlmFailure, redactor: Redactor): string {
  const words = redactor.redact(detail ?? '').replace(/[\w-]{0,40}\*{3,}[\w-]*/g, REDACTED);
  return words && `It said: ${shorten(words, 300)}`;
}

const UNTRUSTED_CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)|EPROTO/;

export function classifyNetworkError(error: unknown): LlmFailure {
  const code = error instanceof Error && 'code' in error ? String(error.code) : 'no code';
  if (UNTRUSTED_CERTIFICATE.test(code)) {
    return {
      kind: 'address',
      reason: `the TLS connection to base-url failed (${code}); check its scheme, or set NODE_EXTRA_CA_CERTS`,
    };
  }
  if (/ENOTFOUND|EAI_AGAIN|ECONNREFUSED|UNREACH|CONNECT_TIMEOUT/.test(code)) {
    return { kind: 'unreachable', reason: `nothing answers at base-url (${code}); check base-url and any proxy` };
  }
  return { kind: 'outage', reason: `the connection broke (${code})` };
}
