import { REDACTED, type Redactor } from '../util/redactor.js';
import { shorten } from '../util/text.js';
import { ERROR_RULES, type ErrorRule, WEB_PAGE } from './vendors/errors.js';
import { readAffordableCap, readCapLimit } from './vendors/params.js';

/** docs/pool.md says how each kind is handled. */
export type FailureKind =
  | 'key'
  | 'forbidden'
  | 'rate-limit'
  | 'too-large'
  | 'cut-off'
  | 'output-cap'
  | 'low-credit'
  | 'parameter'
  | 'filtered'
  | 'blocked'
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
  /** For `output-cap` and `low-credit`: the cap to send instead. */
  cap?: number;
}

const OTHERWISE: ErrorRule = { kind: 'outage', reason: 'the provider failed' };

export interface ErrorContext {
  /** The x-should-retry header, which turns an unexplained 4xx into an outage. */
  shouldRetry?: string;
  /** The cap that the request had. */
  outputCap?: number;
}

export function classify(httpStatus: number, body: string, { shouldRetry, outputCap }: ErrorContext = {}): LlmFailure {
  const status = httpStatus === 200 ? Number(/"(?:code|status)": ?"?([45]\d\d)\b/.exec(body)?.[1] ?? 200) : httpStatus;
  const where = httpStatus === 200 ? 'inside HTTP 200' : `HTTP ${httpStatus}`;
  const rule = ERROR_RULES.find((row) => (row.status?.(status) ?? true) && (row.text?.test(body) ?? true)) ?? OTHERWISE;
  const { kind, reason } = rule.kind === 'rejected' && shouldRetry === 'true' ? OTHERWISE : rule;
  const failure = capFailure(kind, body, outputCap) ?? { kind, reason };
  return {
    ...failure,
    reason: `${failure.reason} (${where})`,
    detail: body,
    fits: failure.kind === 'too-large' ? shareThatFits(body, outputCap) : undefined,
  };
}

/** Some errors that seem to be about the key or the prompt go away with a lower output cap. */
function capFailure(kind: FailureKind, body: string, sentCap?: number): LlmFailure | undefined {
  const affordable = kind === 'key' && readAffordableCap(body, sentCap);
  if (affordable) return { kind: 'low-credit', reason: 'its credit does not cover the output cap', cap: affordable };
  const limit = sentCap && ['too-large', 'parameter', 'rejected'].includes(kind) && readCapLimit(body, sentCap);
  return limit ? { kind: 'output-cap', reason: 'the output cap is too high', cap: limit } : undefined;
}

/** Such messages name the limit and the request's size, in either order, as their first two large numbers. */
function shareThatFits(body: string, outputCap = 0): number | undefined {
  const message = /"message": ?"((?:[^"\\]|\\.)*)"/.exec(body)?.[1] ?? body;
  const numbers = message
    .match(/(?<=[\s(])(\d{1,3}(,\d{3})+|\d{3,9})(?![\w-])/g)
    ?.map((digits) => Number(digits.replaceAll(',', '')));
  const [a, b] = numbers ?? [];
  if (!a || !b || a === b) return undefined;
  const limit = Math.min(a, b);
  // The size may include the output cap, which a smaller prompt does not lower.
  const fixed = outputCap < limit ? outputCap : 0;
  return (limit - fixed) / (Math.max(a, b) - fixed);
}

export const NOT_AN_API: LlmFailure = { kind: 'address', reason: WEB_PAGE };

export const UNREADABLE: LlmFailure = {
  kind: 'unreadable',
  reason: "the model's reply was empty or not the JSON that was asked for",
};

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
