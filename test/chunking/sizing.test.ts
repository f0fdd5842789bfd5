import { expect, test } from 'vitest';
import { MIN_CHUNK_CHARS, targetChunkChars } from '../../src/chunking/sizing.js';

const target = (workload, conversationChars = 120_000) =>
  targetChunkChars({ total: workload.queued, slots: 16, busy: [], ...workload }, conversationChars);

test('a change of up to two thirds of a conversation is not split', () => {
  expect(target({ queued: 80_000 })).toBe(80_000);
});

test('a larger one is spread over the slots, within a least and a greatest size', () => {
  expect(target({ queued: 160_000 })).toBe(10_000);
  expect(target({ queued: 80_001 })).toBe(MIN_CHUNK_CHARS);
  expect(target({ queued: 5_000_000 })).toBe(40_000);
  expect(target({ queued: 5_000_000 }, 30_000)).toBe(20_000);
});

test('a slot that stays busy past the end gets no share', () => {
  expect(target({ total: 500_000, queued: 18_000, slots: 2, busy: [90_000] })).toBe(18_000);
});

test('chunks stay large near the end when each request is costly whatever its size', () => {
  const nearTheEnd = { total: 1_000_000, queued: 240_000, slots: 8 };
  expect(target(nearTheEnd)).toBeLessThan(25_000);
  expect(target({ ...nearTheEnd, overhead: 40_000 })).toBe(30_000);
});
