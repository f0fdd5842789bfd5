import { expect, test } from 'vitest';
import { isClosedByPerson, isOpen, transition } from '../../src/findings/states.js';
import { makeTracked } from '../support/findings.js';

const STATES = ['open', 'fixed', 'dismissed', 'withdrawn', 'obsolete'];

test.each([
  { event: 'found', changes: { fixed: 'open', obsolete: 'open' } },
  { event: 'gone', changes: { open: 'fixed' } },
  { event: 'left', changes: { open: 'obsolete' } },
  { event: 'dismiss', changes: { open: 'dismissed' } },
  { event: 'withdraw', changes: { open: 'withdrawn' } },
  { event: 'reopen', changes: { dismissed: 'open', withdrawn: 'open' } },
])('"$event" changes only these states: $changes', ({ event, changes }) => {
  for (const state of STATES) expect(transition(makeTracked({ state }), event).state).toBe(changes[state] ?? state);
});

test('a transition replaces the details of the state before it', () => {
  const dismissed = transition(makeTracked({ stillOpen: 'moved' }), 'dismiss', { dismissedBy: 'ann', reason: 'Meant' });
  expect(dismissed).toMatchObject({ dismissedBy: 'ann', reason: 'Meant', stillOpen: undefined });
  expect(transition(dismissed, 'reopen')).toEqual(makeTracked());
});

test('a withdrawal is by a person only if it followed their reply', () => {
  expect(isClosedByPerson(makeTracked({ state: 'withdrawn', dismissedBy: 'ann' }))).toBe(true);
  expect(isClosedByPerson(makeTracked({ state: 'withdrawn' }))).toBe(false);
});

test('only open findings count, and not those that were held back', () => {
  expect(STATES.filter((state) => isOpen(makeTracked({ state })))).toEqual(['open']);
  expect(isOpen(makeTracked({ unsure: 'Hard to tell' }))).toBe(true);
  expect(isOpen(makeTracked({ unsure: 'Hard to tell', placement: 'artifact' }))).toBe(false);
  expect(isOpen(makeTracked({ lesson: { url: 'u', reason: 'Meant' }, placement: 'artifact' }))).toBe(false);
});
