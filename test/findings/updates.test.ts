import { describe, expect, test } from 'vitest';
import { foundAgain, rechecked } from '../../src/findings/updates.js';
import { FINGERPRINT, makeFinding, makeTracked } from '../support/findings.js';

describe('a finding that is found again', () => {
  const after = (tracked, finding = {}, postable = true) =>
    foundAgain({ tracked: makeTracked(tracked) }, { finding: makeFinding(finding), print: FINGERPRINT }, postable)
      .tracked;

  test.each([
    { tracked: { state: 'fixed' }, state: 'open' },
    { tracked: { state: 'obsolete' }, state: 'open' },
    { tracked: { state: 'withdrawn' }, state: 'open' },
    { tracked: { state: 'withdrawn', dismissedBy: 'ann' }, state: 'withdrawn' },
    { tracked: { state: 'dismissed', dismissedBy: 'ann' }, state: 'dismissed' },
  ])('goes from $tracked to $state', ({ tracked, state }) => {
    expect(after(tracked).state).toBe(state);
  });

  test('stays fixed if the new report could not be posted by itself', () => {
    expect(after({ state: 'fixed' }, { severity: 'low' }, false).state).toBe('fixed');
  });

  test('can become more severe, but not less', () => {
    expect(after({ severity: 'medium' }, { severity: 'high' }).severity).toBe('high');
    expect(after({ severity: 'high' }, { severity: 'medium' }).severity).toBe('high');
  });
});

describe('a later check', () => {
  const after = (tracked, check, isNewCommit = true) =>
    rechecked({ tracked: makeTracked(tracked) }, { evidenceHash: 'now', check }, { head: 'abc', isNewCommit }).tracked;
  const REJECTED = { result: 'rejected', reason: 'It is checked.' };

  test.each([
    { name: 'a push changed its evidence', evidenceHash: 'before', state: 'fixed' },
    { name: 'its evidence is the same', evidenceHash: 'now', state: 'withdrawn' },
    { name: 'its earlier evidence is unknown', state: 'withdrawn' },
    { name: 'nothing was pushed', evidenceHash: 'before', isNewCommit: false, state: 'withdrawn' },
  ])('that rejects a finding makes it $state if $name', ({ evidenceHash, isNewCommit, state }) => {
    expect(after({ evidenceHash }, REJECTED, isNewCommit).state).toBe(state);
  });

  test('that could not run after a push still counts that push when it is repeated', () => {
    const waiting = after({ evidenceHash: 'before' }, { result: 'unverified' });
    expect(waiting).toMatchObject({ state: 'open', evidenceHash: 'before' });
    expect(after(waiting, REJECTED, false)).toMatchObject({ state: 'fixed', fixedIn: 'abc' });
  });

  test("decides the severity only if it is the finding's first", () => {
    const medium = { result: 'confirmed', severity: 'medium' };
    expect(after({ unverified: true }, medium)).toMatchObject({ severity: 'medium', unverified: undefined });
    expect(after({}, medium).severity).toBe('high');
  });
});
