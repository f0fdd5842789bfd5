import { expect, test } from 'vitest';
import { simulate } from '../support/simulation.js';

const BLOCKED = { status: 403, body: '<!DOCTYPE html><title>Your request was suspended</title>' };
const SPLITS = { handles: { filtered: true } };

test('blocked text is handled like a content filter, however many requests hold it', async () => {
  const { clock, ask, llm } = simulate(({ text }) => text.includes('DROP TABLE') && BLOCKED);
  for (let index = 0; index < 25; index++)
    expect(await clock.run(ask('DROP TABLE', SPLITS))).toEqual({ kind: 'filtered' });
  expect((await clock.run(ask('other'))).kind).toBe('answered');
  expect(llm.usage().keys.map(({ state }) => state)).toEqual(['ready', 'ready']);
});

test('a firewall that blocks everything gives way to the fallback, with the chunk whole', async () => {
  const { clock, sent, ask, warnings } = simulate(({ model }) => model === 'first' && BLOCKED, {
    models: ['first', 'second'],
  });
  expect(await clock.run(ask('q', SPLITS))).toMatchObject({ kind: 'answered', model: 'second' });
  expect(sent).toHaveLength(3);
  expect(warnings).toEqual([expect.stringContaining('even a harmless request')]);
});

test('a firewall that closes in the middle of a run is noticed', async () => {
  const { clock, sent, askAll, llm } = simulate(({ at }) => at > 2000 && BLOCKED);
  await clock.run(askAll(500));
  expect(llm.unavailableReason()).toContain('firewall');
  expect(sent.filter(({ status }) => status === 403).length).toBeLessThan(60);
});
