import { describe, expect, test } from 'vitest';
import { applyDecision, firstFound, foundAgain, notFound } from '../../src/findings/states.js';
import { FINGERPRINT, makeFinding, makeTracked } from '../support/findings.js';

const DISMISSAL = { id: 'aaaa0001', by: 'maintainer', comment: 7 };
const LOCATION = { ...makeFinding(), intact: true };
const current = (fields) => ({ finding: makeFinding(fields), fingerprint: FINGERPRINT });
const entry = (fields, location) => ({ tracked: makeTracked(fields), location, isNew: false });

describe('firstFound', () => {
  test('a new finding is open and waits for an inline comment', () => {
    expect(firstFound('aaaa0001', current())).toMatchObject({
      isNew: true,
      tracked: { id: 'aaaa0001', state: 'open', placement: 'pending' },
    });
  });

  test('a new finding outside the diff goes in the summary', () => {
    expect(firstFound('aaaa0001', current({ inDiff: false })).tracked.placement).toBe('summary');
  });

  test('a new finding whose id was dismissed starts as dismissed', () => {
    expect(firstFound('aaaa0001', current(), DISMISSAL).tracked).toMatchObject({
      state: 'dismissed',
      dismissedBy: 'maintainer',
      placement: 'summary',
    });
  });
});

describe('applyDecision', () => {
  const resolvedByWriter = { resolved: true, resolvedByWriter: 'maintainer', markedFixed: false };
  const unresolved = { resolved: false, markedFixed: false };

  test('a command dismisses an open finding', () => {
    expect(applyDecision(makeTracked(), undefined, DISMISSAL)).toMatchObject({
      state: 'dismissed',
      dismissedBy: 'maintainer',
      command: 7,
    });
  });

  test('a writer dismisses an open finding by resolving its thread', () => {
    expect(applyDecision(makeTracked(), resolvedByWriter)).toMatchObject({ state: 'dismissed', threadClosed: true });
  });

  test('a thread resolved without write access leaves the finding open', () => {
    expect(applyDecision(makeTracked(), { resolved: true, markedFixed: false }).state).toBe('open');
  });

  test('a thread that we marked as fixed is not a dismissal', () => {
    expect(applyDecision(makeTracked(), { ...resolvedByWriter, markedFixed: true }).state).toBe('open');
  });

  test('reopening the thread reopens a dismissed finding', () => {
    const dismissed = makeTracked({ state: 'dismissed', dismissedBy: 'maintainer', threadClosed: true });
    expect(applyDecision(dismissed, unresolved)).toMatchObject({ state: 'open', dismissedBy: undefined });
  });

  test('a dismissed finding whose thread was never resolved stays dismissed', () => {
    expect(applyDecision(makeTracked({ state: 'dismissed' }), unresolved).state).toBe('dismissed');
  });

  test('a fixed finding cannot be dismissed', () => {
    expect(applyDecision(makeTracked({ state: 'fixed' }), resolvedByWriter, DISMISSAL).state).toBe('fixed');
  });
});

describe('foundAgain', () => {
  test('a fixed finding reopens', () => {
    const { tracked } = foundAgain(entry({ state: 'fixed', fixedIn: 'abc' }, LOCATION), current());
    expect(tracked).toMatchObject({ state: 'open', fixedIn: undefined });
  });

  test.each(['open', 'dismissed'])('a finding that is %s keeps its state', (state) => {
    expect(foundAgain(entry({ state }, LOCATION), current()).tracked.state).toBe(state);
  });

  test('severity can rise but not fall', () => {
    expect(foundAgain(entry({ severity: 'medium' }, LOCATION), current()).tracked.severity).toBe('high');
    expect(foundAgain(entry({}, LOCATION), current({ severity: 'medium' })).tracked.severity).toBe('high');
  });

  test('it moves to the reported line only when its own lines are gone', () => {
    expect(foundAgain(entry({}, LOCATION), current({ line: 9 })).tracked.line).toBe(3);
    expect(foundAgain(entry({}, undefined), current({ line: 9 })).tracked.line).toBe(9);
  });
});

describe('notFound', () => {
  const run = { head: 'abc', locator: { fingerprint: () => FINGERPRINT }, conclusive: true };
  const rechecked = (result) => ({ ...run, recheck: { evidence: 'new', check: { result, reason: '' } } });

  test('an open finding is fixed when its lines are gone', () => {
    expect(notFound(entry(), run)).toMatchObject({ state: 'fixed', fixedIn: 'abc' });
  });

  test('it stays open when its lines are unchanged', () => {
    expect(notFound(entry({}, LOCATION), run).state).toBe('open');
  });

  test("it stays open when its file's review failed", () => {
    expect(notFound(entry(), { ...run, conclusive: false }).state).toBe('open');
  });

  test('it is fixed when a recheck rejects it', () => {
    expect(notFound(entry({}, LOCATION), rechecked('rejected')).state).toBe('fixed');
  });

  test('it keeps its old evidence when the recheck could not run', () => {
    const tracked = notFound(entry({ evidence: 'old' }, LOCATION), rechecked('unverified'));
    expect(tracked).toMatchObject({ state: 'open', evidence: 'old' });
  });

  test("a rule's finding is fixed even though its lines are unchanged", () => {
    expect(notFound(entry({ byRule: true }, LOCATION), run).state).toBe('fixed');
  });

  test('a dismissed finding stays dismissed when its lines are gone', () => {
    expect(notFound(entry({ state: 'dismissed' }), run).state).toBe('dismissed');
  });
});
