// LLM clients on a fake clock, with a provider that is only a function.
import { setMaxListeners } from 'node:events';
import type { ModelReply, RequestParams } from '../../src/llm/adapters/adapter.js';
import { LlmClient } from '../../src/llm/client.js';
import { classify } from '../../src/llm/failures.js';
import type { HttpCall } from '../../src/llm/transport.js';
import type { RateLimitInfo } from '../../src/pool/pool.js';
import type { PoolStore } from '../../src/pool/store.js';
import { sleep } from '../../src/util/clock.js';
import { Redactor } from '../../src/util/redactor.js';
import { FakeClock } from './clocks.js';

export interface SentRequest {
  key: string;
  model: string;
  text: string;
  params: RequestParams;
  at: number;
  status?: number;
}

export interface FakeResponse {
  status?: number;
  body?: string;
  waitMs?: number;
  firstEventMs?: number;
  ms?: number;
  reply?: Partial<ModelReply>;
  rateLimits?: RateLimitInfo;
}

export function fakeTransport(
  clock: FakeClock,
  respond: (sent: SentRequest, inFlight: SentRequest[]) => FakeResponse | undefined | false,
) {
  const sent: SentRequest[] = [];
  const inFlight = new Set<SentRequest>();
  const transport = async ({ key, config, prompt, params, signal, onRateLimits, onFirstEvent }: HttpCall) => {
    const request: SentRequest = { key, model: config.model, text: prompt.user, params, at: clock.elapsed };
    const {
      status = 200,
      body = '',
      waitMs,
      firstEventMs = 100,
      ms = 1000,
      rateLimits,
      reply,
    } = respond(request, [...inFlight]) || {};
    sent.push(Object.assign(request, { status }));
    if (status === 200) inFlight.add(request);
    await sleep(clock, status === 200 ? firstEventMs : 20, signal);
    if (rateLimits) onRateLimits?.(rateLimits);
    if (status !== 200)
      return { reply: { text: '' }, failure: { ...classify(status, body, params), waitMs }, free: true };
    if (!signal.aborted) onFirstEvent?.();
    await sleep(clock, ms, signal);
    inFlight.delete(request);
    if (signal.aborted) return { reply: { text: '' }, failure: classify(500, ''), free: false };
    const inputTokens = Math.ceil(prompt.user.length / 4);
    return {
      reply: { text: 'ok', end: 'complete', inputTokens, outputTokens: 10, ...reply },
      failure: reply?.end === 'cut-off' ? { kind: 'cut-off', reason: 'cut off' } : undefined,
      free: false,
    };
  };
  return { transport, sent };
}

// Without a price the table would be loaded, and a fake clock does not wait for that.
const PRICE = { input: 1, output: 5 };

export interface SimulatedRun {
  keys?: string[];
  models?: string[];
  config?: object;
  inputs?: object;
  budgetMs?: number;
  store?: PoolStore;
}

export function simulatedClient(
  clock: FakeClock,
  transport: ReturnType<typeof fakeTransport>['transport'],
  run: SimulatedRun = {},
) {
  const { keys = ['key-a', 'key-b'], models = ['first'], budgetMs = 900_000 } = run;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  clock.after(budgetMs, () => stop.abort('time ran out'));
  const warnings: string[] = [];
  const llm = new LlmClient(
    models.map((model) => ({
      model,
      keys,
      baseUrl: 'http://model.test/v1',
      api: 'chat',
      headers: {},
      price: PRICE,
      ...run.config,
    })),
    { 'max-in-flight': 8, hedge: true, 'idle-timeout': 300, 'token-budget': 0, ...run.inputs },
    {
      clock,
      signal: stop.signal,
      deadline: clock.now() + budgetMs,
      redactor: new Redactor(),
      log: { info: () => {}, warn: (message: string) => warnings.push(message) },
    },
    { transport, store: run.store },
  );
  const ask = (user: string, more = {}) =>
    llm.ask({
      prompt: { system: '', user, schema: { name: 'test', schema: {} } },
      read: (text) => text || undefined,
      priority: 2,
      ...more,
    });
  /** As the dispatcher does: the next request is made once the one before it has been sent. */
  const askAll = async (amount: number, text = (index: number) => `request ${index}`) => {
    const answers: ReturnType<typeof ask>[] = [];
    for (let index = 0; index < amount; index++) {
      await new Promise((onSent) =>
        answers.push(ask(text(index), { onSent, backlog: amount - index }).finally(() => onSent(undefined))),
      );
    }
    const kinds = (await Promise.all(answers)).map(({ kind }) => kind);
    await llm.close();
    return kinds;
  };
  return { llm, ask, askAll, warnings, stop };
}

/** A client and its provider on a new fake clock. */
export function simulate(
  respond: (sent: SentRequest, clock: FakeClock) => FakeResponse | undefined | false,
  run?: SimulatedRun,
) {
  const clock = new FakeClock();
  const { transport, sent } = fakeTransport(clock, (request) => respond(request, clock));
  return { clock, sent, ...simulatedClient(clock, transport, run) };
}
