// Chains on a fake clock, with a provider that is only a function.
import { setMaxListeners } from 'node:events';
import { LlmClient } from '../../src/llm/client.js';
import { classify } from '../../src/llm/failures.js';
import type { HttpCall } from '../../src/llm/transport.js';
import type { PoolStore } from '../../src/pool/store.js';
import { sleep } from '../../src/util/clock.js';
import { Redactor } from '../../src/util/redactor.js';
import type { FakeClock } from './clocks.js';

export interface Sent {
  key: string;
  model: string;
  text: string;
  at: number;
  status?: number;
}

export interface Behaviour {
  status?: number;
  body?: string;
  waitMs?: number;
  firstEventMs?: number;
  ms?: number;
  reading?: Parameters<NonNullable<HttpCall['onReading']>>[0];
}

export function fakeTransport(
  clock: FakeClock,
  behave: (sent: Sent, inFlight: Sent[]) => Behaviour | undefined | false,
) {
  const sent: Sent[] = [];
  const inFlight = new Set<Sent>();
  const transport = async ({ key, candidate, prompt, signal, onRateLimits, onFirstEvent }: HttpCall) => {
    const request: Sent = { key, model: candidate.model, text: prompt.user, at: clock.elapsed };
    const {
      status = 200,
      body = '',
      waitMs,
      firstEventMs = 100,
      ms = 1000,
      reading,
    } = behave(request, [...inFlight]) || {};
    sent.push(Object.assign(request, { status }));
    if (status === 200) inFlight.add(request);
    await sleep(clock, status === 200 ? firstEventMs : 20, signal);
    if (reading) onRateLimits?.(reading);
    if (status !== 200) return { reply: { text: '' }, fault: { ...classify(status, body), waitMs }, free: true };
    if (!signal.aborted) onFirstEvent?.();
    await sleep(clock, ms, signal);
    inFlight.delete(request);
    if (signal.aborted) return { reply: { text: '' }, fault: classify(500, ''), free: false };
    return { reply: { text: 'ok', inputTokens: Math.ceil(prompt.user.length / 4), outputTokens: 10 }, free: false };
  };
  return { transport, sent };
}

export interface SimulatedRun {
  keys?: string[];
  models?: string[];
  limits?: object;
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
  const llm = new LlmClient({
    candidates: models.map((model) => ({ model, keys, baseUrl: 'http://model.test/v1', api: 'chat', headers: {} })),
    limits: { 'max-in-flight': 8, hedge: true, 'request-timeout': 180, 'token-budget': 0, ...run.limits },
    ...{ clock, transport, store: run.store, signal: stop.signal, deadline: clock.now() + budgetMs },
    ...{ redactor: new Redactor(), log: { info: () => {}, warn: (message: string) => void warnings.push(message) } },
  });
  const ask = (user: string, more = {}) =>
    llm.ask({
      prompt: { system: '', user, schema: { name: 'test', schema: {} } },
      read: (text) => text || undefined,
      priority: 2,
      ...more,
    });
  /** As the dispatcher does: one question waits, and the next is asked when it has been sent. */
  const askAll = async (amount: number, text = (index: number) => `question ${index}`) => {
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
