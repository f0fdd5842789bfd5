import { expect, test } from 'vitest';
import { InFlightRequests } from '../../src/chunking/in-flight-requests.js';
import { REQUEST_OVERHEAD_CHARS } from '../../src/chunking/sizing.js';
import { FakeClock } from '../support/clocks.js';

function afterOneChunk({ askingMs, answeringMs }) {
  const clock = new FakeClock();
  const inFlight = new InFlightRequests(clock);
  const request = inFlight.start(20_000);
  clock.time += askingMs;
  if (askingMs) request.asked();
  clock.time += answeringMs;
  request.finish(true);
  return inFlight;
}

test('the overhead is the usual one while the model has not asked', () => {
  expect(afterOneChunk({ askingMs: 0, answeringMs: 9000 }).overheadChars()).toBe(REQUEST_OVERHEAD_CHARS);
});

test('a reply that only asks shows what each of the two requests costs', () => {
  // Two seconds of each request are fixed, and the other four read 20,000 characters.
  const inFlight = afterOneChunk({ askingMs: 2000, answeringMs: 6000 });
  expect(inFlight.overheadChars()).toBe(20_000);
  expect(inFlight.charsWithin(8000)).toBe(20_000);
  expect(inFlight.charsWithin(6000)).toBe(10_000);
});
