import { expect, test } from 'vitest';
import { classify } from '../../src/llm/failures.js';

const error = (message, more = {}) => JSON.stringify({ error: { message, ...more } });

test.each([
  ['key', 401, error('no')],
  ['key', 400, '{"code":"Client specified an invalid argument","error":"Incorrect API key provided: xa***bc"}'],
  ['key', 400, '[{"error":{"code":400,"message":"API key not valid.","details":[{"reason":"API_KEY_INVALID"}]}}]'],
  ['key', 400, error('User location is not supported', { status: 'FAILED_PRECONDITION' })],
  ['key', 400, error('', { type: 'organization_on_hold' })],
  ['key', 403, error('', { type: 'permission_error' })],
  ['key', 429, error('', { type: 'insufficient_quota' })],
  ['key', 429, error('', { code: 'project_spend_limit_exceeded' })],
  ['key', 429, error('', { details: { error_code: 'enforced_spend_limit_reached' } })],
  ['key', 429, error('Your team has used all available credits')],
  ['key', 400, error('Your credit balance is too low')],
  ['key', 400, error('You have reached your specified API usage limits')],
  ['key', 402, error('Insufficient Balance')],
  ['key', 403, error('', { code: 'insufficient_user_quota' })],
  [
    'key',
    429,
    error('You exceeded your current quota', {
      details: [{ violations: [{ quotaId: 'RequestsPerDayPerProject' }] }, { retryDelay: '4s' }],
    }),
  ],
  ['no-model', 429, error('Rate limit exceeded: free-models-per-day')],
  [
    'no-model',
    429,
    error('', { details: [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }] }] }),
  ],
  ['no-model', 429, '{"message":"Too many tokens per day, please wait before trying again."}'],
  ['no-model', 401, error('key not allowed to access model', { type: 'key_model_access_denied' })],
  ['no-model', 400, error('Project 1 is not allowed to use Publisher Model m', { status: 'FAILED_PRECONDITION' })],
  ['no-model', 403, error("You don't have access to the model with the specified model ID.")],
  ['no-model', 400, error('Virtual Key exceeded budget for model=m', { type: 'budget_exceeded' })],
  ['key', 400, error('Budget has been exceeded! Current cost: 10.2', { type: 'budget_exceeded' })],
  ['key', 429, error('Budget has been exceeded!')],
  ['key', 403, '{"Message":"Authentication failed: Please make sure your API Key is valid."}'],
  ['rate-limit', 429, error('Allocated quota exceeded', { code: 'insufficient_quota' })],
  [
    'rate-limit',
    429,
    error('Check your plan and billing details: https://help.test/#token-limit', { code: 'insufficient_quota' }),
  ],
  ['rate-limit', 429, '{"message":"Too many tokens, please wait before trying again."}'],
  ['parameter', 400, error('Disallowed feature structured_outputs', { status: 'FAILED_PRECONDITION' })],
  ['key', 200, error('', { code: 'insufficient_quota' })],
  ['forbidden', 403, error('Forbidden')],
  [
    'rate-limit',
    429,
    error('You exceeded your current quota', { details: [{ violations: [{ quotaId: 'RequestsPerMinute' }] }] }),
  ],
  ['rate-limit', 429, error('Rate limit reached on tokens per min: Limit 30000, Used 29000, Requested 4000.')],
  ['rate-limit', 429, error('Requests have exceeded token rate limit of your tier. Please retry after 6 seconds.')],
  ['rate-limit', 429, error('', { code: 'slow_down' })],
  ['rate-limit', 402, error('', { metadata: { limit_source: 'openrouter_in_flight_budget' } })],
  ['rate-limit', 200, error('Provider returned error', { code: 429 })],
  ['too-large', 429, error('Request too large for m on tokens per min: Limit 4000, Requested 9000.')],
  ['too-large', 413, ''],
  ['too-large', 400, error('prompt is too long: 210000 tokens > 200000 maximum')],
  ['too-large', 400, '{"object":"error","message":"This model\'s maximum context length is 4096 tokens"}'],
  ['too-large', 500, error('', { type: 'exceed_context_size_error' })],
  ['too-large', 400, error('Please reduce the length of the messages')],
  ['filtered', 400, error('', { code: 'content_filter' })],
  ['filtered', 403, error('Input was refused', { metadata: { reasons: ['violence'] } })],
  ['parameter', 400, error('Unsupported value', { param: 'temperature' })],
  ['parameter', 422, error('This response_format type is unavailable now')],
  ['parameter', 400, error('Model m does not support parameter reasoningEffort.')],
  ['no-model', 404, error('', { code: 'model_not_found' })],
  ['no-model', 403, error('Project does not have access to model m', { code: 'model_not_found' })],
  ['no-model', 404, '{"type":"error","error":{"type":"not_found_error","message":"model: m"}}'],
  ['no-model', 404, error('', { code: 'DeploymentNotFound' })],
  ['no-model', 404, error('model "m" not found, try pulling it first')],
  ['no-model', 400, error('Model Not Exist')],
  ['no-model', 400, error('vendor/m is not a valid model ID')],
  ['no-model', 503, error('当前分组下对于模型 m 无可用渠道')],
  ['address', 404, error('Invalid URL (POST /v1/v1/chat/completions)')],
  ['address', 308, ''],
  ['address', 400, '<!DOCTYPE html><title>Sign in</title>'],
  ['address', 407, 'Proxy authentication failed'],
  ['blocked', 403, '<!DOCTYPE html><title>Blocked: session token expired</title>'],
  ['outage', 529, error('Overloaded', { type: 'overloaded_error' })],
  ['outage', 429, error('The system is experiencing high demand')],
  ['outage', 429, error('当前分组上游负载已饱和')],
  ['outage', 502, '<html>Bad Gateway</html>'],
  ['outage', 498, ''],
  ['outage', 408, ''],
  ['rejected', 400, error('Unknown name "x"')],
])('the failure is %s for %i %s', (kind, status, body) => expect(classify(status, body).kind).toBe(kind));

test('a refusal for size tells what share would fit', () => {
  expect(classify(400, error('Request too large for gpt-4100 in org-77123: Limit 4,000, Requested 16000.')).fits).toBe(
    0.25,
  );
  expect(classify(400, error('prompt is too long: 400000 tokens > 200000 maximum')).fits).toBe(0.5);
});

test.each([
  [403, '{"message":"The security token included in the request is expired"}'],
  [
    401,
    `[${error('Invalid credentials', { status: 'UNAUTHENTICATED', details: [{ reason: 'ACCESS_TOKEN_EXPIRED' }] })}]`,
  ],
  [401, `[${error('Invalid credentials', { details: [{ reason: 'ACCESS_TOKEN_TYPE_UNSUPPORTED' }] })}]`],
  [401, '{"statusCode":401,"message":"Access token is missing, invalid, audience is incorrect, or have expired."}'],
])('an expired token is out at once, and says so: %i %s', (status, body) => {
  expect(classify(status, body)).toMatchObject({ kind: 'key', reason: expect.stringMatching(/^it has expired/) });
});
