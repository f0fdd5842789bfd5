import { describe, expect, test } from 'vitest';
import { applyDecisions, applyThread, mayDismiss } from '../../src/findings/decisions.js';
import { FINGERPRINT, makeTracked } from '../support/findings.js';

const PEOPLE = [
  { login: 'reader', access: 'read', isAuthor: false },
  { login: 'writer', access: 'write', isAuthor: false },
  { login: 'author', access: 'write', isAuthor: true },
  { login: 'lead', access: 'maintain', isAuthor: false },
];
const [READER, WRITER] = PEOPLE;

test.each([
  { rule: 'write', allowed: ['writer', 'author', 'lead'] },
  { rule: 'non-author', allowed: ['writer', 'lead'] },
  { rule: 'maintain', allowed: ['lead'] },
])('dismiss-by: $rule allows $allowed', ({ rule, allowed }) => {
  expect(PEOPLE.filter((person) => mayDismiss(person, rule)).map(({ login }) => login)).toEqual(allowed);
});

describe('a command', () => {
  const command = {
    event: 'dismiss',
    id: 'aaaa0001',
    by: WRITER,
    reason: 'Meant',
    comment: { id: 7, inThread: false },
  };
  const after = (tracked, fields) => applyDecisions(makeTracked(tracked), [{ ...command, ...fields }], 'write');

  test('dismisses its finding, and keeps who and why', () => {
    expect(after({}, {})).toMatchObject({ state: 'dismissed', dismissedBy: 'writer', reason: 'Meant' });
  });

  test.each([
    { name: 'is about another finding', fields: { id: 'bbbb0002' } },
    { name: 'is from a reader', fields: { by: READER } },
    { name: 'was applied before the finding was reopened', tracked: { command: 7 } },
  ])('does nothing if it $name', ({ tracked, fields }) => {
    expect(after(tracked, fields).state).toBe('open');
  });

  test('in a thread counts although a comment in the conversation has a higher id', () => {
    expect(after({ command: 99 }, { comment: { id: 7, inThread: true } }).state).toBe('dismissed');
  });
});

describe('a thread', () => {
  const after = ({ tracked, thread, intact = true, rule = 'write' }) =>
    applyThread(
      { tracked: makeTracked(tracked), location: intact ? { intact } : undefined },
      { finding: makeTracked(), resolved: true, resolvedBy: WRITER, ...thread },
      rule,
    ).tracked;

  test('that is resolved with its lines as posted dismisses the finding', () => {
    expect(after({})).toMatchObject({ state: 'dismissed', dismissedBy: 'writer' });
  });

  test.each([
    { name: 'its lines are gone', intact: false, stillOpen: 'fix-claimed' },
    { name: 'it is on new lines', tracked: { print: { ...FINGERPRINT, lines: ['new'] } }, stillOpen: 'fix-claimed' },
    { name: 'a claimed fix was taken back', tracked: { stillOpen: 'fix-claimed' }, stillOpen: 'fix-claimed' },
    { name: 'dismiss-by forbids it', rule: 'maintain', stillOpen: 'not-allowed' },
    { name: 'a bot resolved it', thread: { resolvedBy: undefined } },
    { name: 'its comment says "Fixed"', thread: { finding: makeTracked({ state: 'fixed' }) } },
  ])('that is resolved leaves the finding open if $name', ({ stillOpen, ...given }) => {
    expect(after(given).state).toBe('open');
    expect(after(given).stillOpen).toBe(stillOpen);
  });

  test('that is open reopens a dismissed finding only if it was resolved before', () => {
    const thread = { resolved: false };
    expect(after({ thread, tracked: { state: 'dismissed', threadClosed: true } }).state).toBe('open');
    expect(after({ thread, tracked: { state: 'dismissed' } }).state).toBe('dismissed');
  });
});
