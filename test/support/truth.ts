// What a simulated pull request's findings and commit status should be. It uses none of diffpool's own logic.
import assert from 'node:assert/strict';
import type { Report } from '../../src/report/report.js';
import type { Author } from './author.js';
import { type GitHub, textOf } from './github.js';

export const nameIn = (text: string) => /Unchecked (\w+)/.exec(text)?.[1];

export class Truth {
  /** What people decided, by the defect's name. It lasts whatever happens to the code. */
  readonly decided = new Map<string, 'dismissed' | 'withdrawn'>();
  /** The defects that were open when their file left the pull request with the latest push. */
  readonly left = new Set<string>();
  readonly #defectsAt = new Map<string, string[]>();

  constructor(
    private readonly author: Author,
    private readonly github: GitHub,
  ) {}

  get open() {
    return this.author.defects.filter((name) => !this.decided.has(name));
  }

  get status() {
    return this.open.length ? 'failure' : 'success';
  }

  /** What must hold after any run, however it went. */
  checkSafety() {
    const { github } = this;
    const head = github.repo.id('feature');
    this.#defectsAt.set(head.slice(0, 7), this.author.defects);
    if (this.open.length) assert.notEqual(github.status(head), 'success', `the status is green with ${this.open} open`);
    const names = github.threads.map(({ body }) => nameIn(body));
    assert.equal(new Set(names).size, names.length, `a finding was posted twice: ${names}`);
    assert.ok(github.summaries().length <= 1, 'there are two summaries');
    for (const thread of github.threads) {
      const name = nameIn(thread.body);
      const [, fixedIn] = /^\*\*Fixed\*\* in (\w+)/.exec(textOf(thread)) ?? [];
      assert.ok(!fixedIn || !this.#defectsAt.get(fixedIn).includes(name), `${name} is falsely marked as fixed`);
      assert.ok(thread.replies.filter(({ author }) => author === github.viewer).length <= 1, 'a reply has two answers');
    }
  }

  /** What must hold after a finished review that GitHub did not disturb. */
  checkResult({ findings, closed }: Report) {
    assert.equal(this.github.status(), this.status, 'the status is wrong');
    const open = findings.filter((finding) => finding.open).map(({ title }) => nameIn(title));
    assert.deepEqual(open.sort(), this.open.sort(), 'the open findings are wrong');
    for (const name of open) assert.ok(this.github.summary().includes(`Unchecked ${name} `), `${name} is not shown`);
    for (const { title, state } of closed) {
      const name = nameIn(title);
      assert.ok(this.#closedStates(name).includes(state), `${name} is ${state}`);
    }
  }

  #closedStates(name: string) {
    if (this.decided.has(name)) return [this.decided.get(name)];
    if (this.left.has(name)) return ['obsolete'];
    if (this.author.defects.includes(name)) return [];
    // If its file went before the fix was reviewed, nobody can tell which of the two closed it.
    return this.author.moved.has(name) ? ['fixed', 'obsolete'] : ['fixed'];
  }
}
