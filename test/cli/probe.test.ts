import { expect, test } from 'vitest';
import { probe, probePrompt } from '../../src/cli/probe.js';
import { readInputs } from '../../src/config/inputs.js';
import { readModels } from '../../src/config/models.js';
import { systemClock } from '../../src/util/clock.js';
import { Redactor } from '../../src/util/redactor.js';
import { httpError, KEYS, startProvider } from '../support/provider.js';
import { closeAfterTest } from '../support/pull-request.js';

async function probeWith(override, given = {}, stopsAt = () => false) {
  const provider = closeAfterTest(await startProvider({ override }));
  const redactor = new Redactor();
  const inputs = readInputs({ 'api-keys': KEYS[0], model: 'm', 'base-url': provider.url, ...given }, redactor);
  const runtime = { clock: systemClock, redactor, signal: new AbortController().signal, deadline: Infinity };
  const request = { config: readModels(inputs)[0], key: KEYS[0], prompt: probePrompt(200), stopsAt };
  return { ...(await probe(request, inputs, runtime)), requests: provider.requests };
}

test('a server that a review can use after dropping a parameter passes, with the same warning', async () => {
  const { failure, warnings } = await probeWith(({ body }) => body.response_format && httpError(400, 'Bad request'));
  expect(failure).toBeUndefined();
  expect(warnings).toEqual([expect.stringContaining('JSON schema')]);
});

test('a cut-off raises the cap, as in a review', async () => {
  const { failure, params } = await probeWith(({ body }) => !body.max_tokens && { cutOff: true });
  expect(failure).toBeUndefined();
  expect(params.outputCap).toBe(32_768);
});

test('a failure that the caller stops at is not retried', async () => {
  const { failure, requests } = await probeWith(
    () => ({ hang: true }),
    { 'idle-timeout': '0.3' },
    () => true,
  );
  expect(failure.reason).toContain('idle-timeout');
  expect(requests).toHaveLength(1);
});
