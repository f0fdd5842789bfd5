// What vendors' errors mean. The status alone does not identify the cause, so the body is matched too.
import type { FailureKind } from '../failures.js';
import { REFUSED_PARAMS } from './params.js';

export interface ErrorRule {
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

export const WEB_PAGE = 'base-url leads to a web page, not to a model API; check base-url';
const HTML = /^\s*<(!doctype|!--|\?xml[^>]*>\s*<!doctype|html|head|body|title|h1)/i;
const NO_MODEL = 'the model does not exist, is retired, or is not available to this key; check model';

// The first matching rule wins.
export const ERROR_RULES: ErrorRule[] = [
  {
    kind: 'address',
    reason: 'base-url redirects, and redirects are not followed; use the final address',
    status: (status) => status >= 300 && status < 400,
  },
  {
    kind: 'address',
    reason: 'the proxy refused the request; check the proxy variables and base-url',
    status: among(407),
  },
  // Text in the code, such as SQL, can set off a firewall. This comes early, since its page may hold any words.
  { kind: 'blocked', reason: 'a firewall in front of the endpoint blocked it', status: among(403, 406), text: HTML },
  { kind: 'rate-limit', reason: 'too much spending is in flight', text: /in_flight_budget/ },
  {
    kind: 'too-large',
    reason: "the request is above the key's whole token limit",
    text: /request too large for|Limit:? \d+, Requested:? \d+/i,
  },
  {
    kind: 'too-large',
    reason: "the request is too long for the model's context window",
    text: /context.length.exceeded|exceed_context_size|prompt is too long|request_too_large|maximum (context|prompt) length|input token count|reduce the length|exceeds? (the )?(available |model's )?context (window|size|limit|length)|input is too long/i,
  },
  { kind: 'too-large', reason: 'the request is too large for the endpoint', status: among(413) },
  // Gemini, OpenRouter and Bedrock. The key still serves other models.
  {
    kind: 'no-model',
    reason: "the key's daily quota for this model is used up",
    status: among(200, 429),
    text: /quotaId\W+[\w-]*(PerDay[\w-]*PerModel|PerModel[\w-]*PerDay)|free-models-per-day|too many tokens per day/i,
  },
  {
    kind: 'key',
    reason: 'its daily quota is used up',
    status: among(200, 429),
    text: /quotaId\W+[\w-]*PerDay|daily (quota|limit)/i,
  },
  // DashScope reports a per-minute limit as a lack of credit.
  {
    kind: 'rate-limit',
    reason: 'rate limited',
    status: among(200, 429),
    text: /#token-limit|(?<!free )allocated quota exceeded/i,
  },
  // LiteLLM
  {
    kind: 'no-model',
    reason: "the key's budget for this model is used up",
    status: notAnOutage,
    text: /exceeded budget for model/i,
  },
  {
    kind: 'key',
    reason: 'its budget is used up',
    status: notAnOutage,
    text: /budget_exceeded|budget has been exceeded|ExceededBudget/i,
  },
  // LiteLLM, Vertex AI and Bedrock
  {
    kind: 'no-model',
    reason: "the key may not use this model; check model and the key's permissions",
    status: notAnOutage,
    text: /model_access_denied|not allowed to (access|use) (publisher )?model|access to the model|not authorized to perform\W+bedrock:Invoke/i,
  },
  // Vertex AI, where an organisation's policy can forbid the schema
  { kind: 'parameter', reason: 'a policy forbids the JSON schema', status: among(400), text: /structured_outputs/ },
  // Azure has one message for several causes.
  {
    kind: 'key',
    reason: 'it has expired, or is not a token for this service',
    status: among(401),
    text: /audience is incorrect|ACCESS_TOKEN_TYPE_UNSUPPORTED/i,
  },
  {
    kind: 'key',
    reason: 'it has expired',
    status: among(400, 401, 403),
    text: /(token|key|signature|credential|jwt)[\w ]{0,40}expired|expired[_ ]?(token|key|api)/i,
  },
  { kind: 'key', reason: 'its identity lacks a role on this resource', status: among(401), text: /PermissionDenied/ },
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
    reason: 'it is wrong, expired or revoked',
    status: notAnOutage,
    text: /incorrect api key|api.key.(is )?(invalid|not valid|expired)|invalid.(x-)?api.key|authentication(_error| failed)|security token[\w ]{0,40}invalid/i,
  },
  { kind: 'key', reason: 'it is wrong, expired, revoked or not allowed from this address', status: among(401) },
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
    text: new RegExp(REFUSED_PARAMS.map(({ text }) => text.source).join('|'), 'i'),
  },
  {
    kind: 'no-model',
    reason: NO_MODEL,
    status: among(200, 400, 403, 404, 410, 422),
    text: /\bmodels?\b.{0,120}(not (found|exist|available)|retired|decommissioned|deprecated|no longer)|(unknown|invalid|not a valid|no such|access to) model|supported (API )?model names/i,
  },
  {
    kind: 'address',
    reason: 'base-url does not lead to a model API; check base-url and api',
    status: among(404, 405, 410, 501),
  },
  { kind: 'address', reason: WEB_PAGE, status: (status) => status < 408, text: HTML },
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
