import { expect, test } from 'vitest';
import { logLine } from '../../src/util/log.js';
import { Redactor } from '../../src/util/redactor.js';
import { readTestInputs } from '../support/inputs.js';

test('values of four characters are masked in the log, and those of eight are removed from text', () => {
  const masked = [];
  const redactor = new Redactor((secret) => masked.push(secret));
  for (const secret of ['abc', 'defg', 'hijklmn', 'opqrstuv']) redactor.add(secret);
  expect(masked).toEqual(['defg', 'hijklmn', 'opqrstuv']);
  expect(redactor.redact('abc defg hijklmn opqrstuv')).toBe('abc defg hijklmn [REDACTED]');
});

test.each(['Referer', 'HTTP-Referer', 'X-Title', 'User-Agent', 'Accept', 'Content-Type'])(
  '%s is not secret',
  (name) => {
    const redactor = new Redactor();
    readTestInputs({ headers: `${name}: a-public-value` }, redactor);
    expect(redactor.redact('a-public-value')).toBe('a-public-value');
  },
);

test('a log line has no secret, line break or workflow command', () => {
  const redactor = new Redactor();
  redactor.add('first-key-0001');
  expect(logLine(redactor, '::error::first-key-0001\n##[group]\u001b')).toBe(': :error::[REDACTED] ## [group]␛');
});
