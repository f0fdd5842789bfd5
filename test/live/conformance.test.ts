// Checks that a real endpoint's bytes are read right. It asks nothing of the model's judgement. See docs/providers.md.

import { describe, expect, test } from 'vitest';
import { inputsFromEnvironment } from '../../src/cli/arguments.js';
import { requireModels } from '../../src/cli/models.js';
import { probe, probePrompt } from '../../src/cli/probe.js';
import { SAMPLE_BASE, SAMPLE_HEAD } from '../../src/cli/sample.js';
import { APIS } from '../../src/config/endpoint.js';
import { readInputs } from '../../src/config/inputs.js';
import { send } from '../../src/llm/transport.js';
import { CHECK_INSTRUCTIONS } from '../../src/prompts/instructions.js';
import { parseCheck } from '../../src/prompts/replies.js';
import { checkSchema } from '../../src/prompts/schemas.js';
import { systemClock } from '../../src/util/clock.js';
import { Redactor } from '../../src/util/redactor.js';
import { runBundle } from '../support/action.js';
import { setUpPullRequest } from '../support/pull-request.js';

const given = inputsFromEnvironment(process.env);
const redactor = new Redactor();
const settings = readInputs(given, redactor);
const [endpoint] = requireModels(settings);
const [key] = endpoint.keys;
const windowTokens = Number(process.env.DIFFPOOL_LIVE_WINDOW);
const runtime = {
  clock: systemClock,
  redactor,
  signal: new AbortController().signal,
  deadline: Number.POSITIVE_INFINITY,
};
const PROMPT = {
  system: CHECK_INSTRUCTIONS,
  user: '1 + const half = total / 0;\nFinding: this divides by zero.',
  schema: checkSchema(false),
};

describe.each(given.api ? [endpoint.api] : APIS)('the %s API', { timeout: 900_000 }, async (api) => {
  const config = { ...endpoint, api };
  const stopsAt = ({ kind }) => !['parameter', 'rejected', 'output-cap', 'low-credit'].includes(kind);
  const probeOnce = (request) => probe({ config, key, prompt: PROMPT, stopsAt, ...request }, settings, runtime);
  const first = await probeOnce();
  const testIfServed = test.skipIf(first.failure?.kind === 'address' && api !== endpoint.api);
  const ask = async (prompt = PROMPT, outputCap = 2048) => {
    const state = { streamed: false };
    const onFirstEvent = () => Object.assign(state, { streamed: true });
    return {
      ...(await send({
        config,
        key,
        prompt,
        params: { ...first.params, outputCap },
        signal: AbortSignal.timeout(180_000),
        onFirstEvent,
      })),
      ...state,
    };
  };

  testIfServed('streams a reply to its end, and counts its tokens', async () => {
    const { reply, streamed } = await ask();
    expect(streamed).toBe(true);
    expect(reply.text).not.toBe('');
    expect(['complete', 'cut-off']).toContain(reply.end);
    expect(reply.inputTokens).toBeGreaterThan(PROMPT.system.length / 8);
    expect(reply.outputTokens).toBeGreaterThan(0);
  });

  testIfServed('gives schema-shaped output, unless the server ignores the schema', async ({ skip }) => {
    const { reply, failure } = await ask();
    // A small model may ramble until it is cut off, and some servers take a schema and do not enforce it.
    if (failure?.kind === 'cut-off') skip('the reply was cut off');
    if (first.params.format !== 'schema') skip('the server refuses a schema');
    if (!reply.text.trimStart().startsWith('{')) skip('the server ignores the schema');
    expect(parseCheck(reply.text)).toBeDefined();
  });

  testIfServed('takes a follow-up, and counts the whole conversation', async () => {
    const opening = await ask({ ...PROMPT, cacheBreakpoint: true });
    const turns = [{ assistant: opening.reply.text, user: 'Nothing else uses `half`. Answer again.' }];
    const { reply } = await ask({ ...PROMPT, turns, cachedMessage: 0 });
    expect(['complete', 'cut-off']).toContain(reply.end);
    expect(reply.inputTokens).toBeGreaterThan(opening.reply.inputTokens);
    console.log(api, `${reply.cachedInputTokens} of ${reply.inputTokens} tokens were cached`);
  });

  testIfServed('stops at the output cap', async () => {
    const { reply } = await ask(PROMPT, 16);
    expect(reply.outputTokens).toBeLessThanOrEqual(16);
  });

  testIfServed('recognises a wrong key', async ({ skip }) => {
    if (!key) skip('the server has no keys');
    expect((await probeOnce({ key: 'a-wrong-key' })).failure?.kind).toBe('key');
  });

  testIfServed('recognises a request that is larger than the window', async ({ skip }) => {
    if (!windowTokens) skip('DIFFPOOL_LIVE_WINDOW is not set');
    expect((await probeOnce({ prompt: probePrompt(8 * windowTokens), params: first.params })).failure?.kind).toBe(
      'too-large',
    );
  });

  testIfServed('posts nothing but findings about real code, and passes only when every file was reviewed', async () => {
    const { github } = await setUpPullRequest(SAMPLE_BASE, SAMPLE_HEAD);
    const inputs = {
      ...Object.fromEntries(Object.entries(given).filter(([, value]) => value)),
      api,
      'time-budget': 60,
    };
    const { report, code } = await runBundle(github, { keys: endpoint.keys, url: endpoint.baseUrl }, inputs);
    console.log(
      api,
      report.status,
      report.usage,
      report.findings.map(({ placement, title }) => `${placement}: ${title}`),
    );
    const failed = report.files.some(({ status }) => status === 'failed');
    expect(code).toBe(failed ? 1 : 0);
    expect(report.status === 'complete').toBe(!failed);
    const sources = [...Object.values(SAMPLE_BASE), ...Object.values(SAMPLE_HEAD)].join('');
    const posted = report.findings.filter(({ placement }) => placement === 'inline' || placement === 'summary');
    expect(posted.filter((finding) => !finding.code.length || !sources.includes(finding.code.join('\n')))).toEqual([]);
    expect(github.threads).toHaveLength(posted.filter(({ placement }) => placement === 'inline').length);
  });
});
