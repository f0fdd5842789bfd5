import { describe, expect, test } from 'vitest';
import { parsedOutline, plainOutline } from '../../src/context/outline.js';
import { change, functionSource } from '../support/code.js';
import { setUpPullRequest } from '../support/pull-request.js';

const filler = (line) => Array.from({ length: 15 }, (_, index) => line(index)).join('');

// Each has a function `load_lease` or `loadLease` whose "MISSING" changes, a caller, and a helper that it starts to use.
const LANGUAGES = {
  ts: [
    `export const loadLease = (id: string) => {\n  OPENING;\n${filler((n) => `  step(${n});\n`)}  return MISSING;\n};\n`,
    'export class Api {\n  owner(id: string) {\n    return loadLease(id).CALLER;\n  }\n}\n',
    'export function spareLease() {\n  return HELPER;\n}\n',
  ],
  js: [
    `function loadLease(id) {\n  OPENING;\n${filler((n) => `  step(${n});\n`)}  return MISSING;\n}\n`,
    'const owner = (id) => loadLease(id).CALLER;\n',
    'exports.spareLease = function () {\n  return HELPER;\n};\n',
  ],
  py: [
    `def loadLease(id):\n    OPENING\n${filler((n) => `    step(${n})\n`)}    return MISSING\n`,
    'def owner(id):\n    return loadLease(id).CALLER\n',
    'def spareLease():\n    return HELPER\n',
  ],
  go: [
    `package a\n\nfunc (s *Store) loadLease(id string) *Lease {\n\tOPENING\n${filler((n) => `\tstep(${n})\n`)}\treturn MISSING\n}\n`,
    'package b\n\nfunc owner() string {\n\treturn s.loadLease(id).CALLER\n}\n',
    'package c\n\nfunc spareLease() *Lease {\n\treturn HELPER\n}\n',
  ],
  rs: [
    `impl Store {\n    pub fn loadLease(&self) -> Lease {\n        OPENING;\n${filler((n) => `        step(${n});\n`)}        MISSING\n    }\n}\n`,
    'fn owner() -> u8 {\n    s.loadLease().CALLER\n}\n',
    'pub(crate) fn spareLease() -> Lease {\n    HELPER\n}\n',
  ],
  java: [
    `class Store {\n  Lease loadLease(\n      String id) {\n    OPENING();\n${filler((n) => `    step(${n});\n`)}    return MISSING;\n  }\n}\n`,
    'class Api {\n  String owner() {\n    return s.loadLease(id).CALLER;\n  }\n}\n',
    'class Spare {\n  static Lease spareLease() {\n    return HELPER;\n  }\n}\n',
  ],
  rb: [
    `def loadLease(id)\n  OPENING\n${filler((n) => `  step(${n})\n`)}  MISSING\nend\n`,
    'def owner(id)\n  loadLease(id).CALLER\nend\n',
    'def spareLease\n  HELPER\nend\n',
  ],
  c: [
    `struct lease *loadLease(int id)\n{\n\tOPENING;\n${filler((n) => `\tstep(${n});\n`)}\treturn MISSING;\n}\n`,
    'int owner(int id)\n{\n\treturn loadLease(id)->CALLER;\n}\n',
    'static struct lease *spareLease(void)\n{\n\treturn HELPER;\n}\n',
  ],
};

test.each(Object.entries(LANGUAGES))(
  'in .%s, a change comes with its function, its caller and what it calls',
  async (extension, [store, caller, helper]) => {
    const crowd = change(20, 2000);
    const path = `store/lease.${extension}`;
    const base = {
      ...crowd.base,
      [path]: store,
      [`api/owner.${extension}`]: caller,
      [`util/spare.${extension}`]: helper,
    };
    const { requests } = await (
      await setUpPullRequest(base, { ...crowd.head, [path]: store.replace('MISSING', 'spareLease()') })
    ).run();
    const { text } = requests.find((request) => request.text.includes(`### ${path} (modified)`));
    expect(text).toMatch(/OPENING[\s\S]*not under review/);
    expect(['CALLER', 'HELPER'].filter((word) => !text.split('not under review')[1].includes(word))).toEqual([]);
  },
);

test('the grammar sees through what misleads the layout', async () => {
  const lines = ['def report():', '    text = """', 'def decoy():', '"""', '    return text'];
  expect(await parsedOutline('a.py', lines)).toEqual([{ name: 'report', kind: 'function', start: 1, end: 5 }]);
  expect(plainOutline(lines)[0].end).toBe(2);
  expect(await parsedOutline('a.kt', lines)).toBeUndefined();
});

test('a new member of an enum comes with the code that lists the others', async () => {
  const states = 'export enum State {\n  Pending,\n  Shipped,\n}\n';
  const base = {
    'state.ts': states,
    'ui/labels.ts': "export const LABELS = {\n  [S.Pending]: 'wait',\n  [S.Shipped]: 'sent',\n};\n",
  };
  expect(
    (await (await setUpPullRequest(base, { 'state.ts': states.replace('}', '  Returned,\n}') })).run()).sent,
  ).toContain("[S.Shipped]: 'sent'");
});

describe('a deleted file', () => {
  test('is named and not sent, and is reviewed when something still uses it', async () => {
    const { run } = await setUpPullRequest(
      { 'tax.ts': functionSource('computeTax'), 'bill.ts': 'const due = computeTax(basket);\n' },
      { 'tax.ts': null },
    );
    const { sent, status } = await run();
    expect([status, sent]).toEqual([
      'complete',
      expect.stringMatching(/tax.ts \(deleted; no longer provides computeTax\)[\s\S]*due = computeTax/),
    ]);
    expect(sent).not.toContain('factors.computeTax');
  });

  test('is shown to the check of a finding about what still uses it', async () => {
    const findings = [
      { path: 'bill.ts', quote: 'const due = computeTax(basket);', severity: 'high', title: 'T', body: 'B' },
    ];
    const base = { 'tax.ts': functionSource('computeTax'), 'bill.ts': 'const due = computeTax(basket);\n' };
    const { run } = await setUpPullRequest(
      base,
      { 'tax.ts': null },
      { override: ({ isCheck }) => !isCheck && { reply: { findings } } },
    );
    const { requests, report } = await run();
    expect([report.findings[0].placement, requests[1].text]).toEqual([
      'summary',
      expect.stringMatching(/no longer provides computeTax[\s\S]*1 +const due/),
    ]);
  });

  test('needs no request otherwise', async () => {
    const { status, requests } = await (
      await setUpPullRequest({ 'tax.ts': functionSource('computeTax') }, { 'tax.ts': null })
    ).run();
    expect([status, requests]).toEqual(['skipped', []]);
  });
});

test('context stays near 30% of a large diff, and within max-chunk-chars', async () => {
  const names = Array.from({ length: 150 }, (_, index) => `helperNumber${index}`);
  const base = Object.fromEntries(names.map((name) => [`lib/${name}.ts`, functionSource(name, 40)]));
  const head = Object.fromEntries(
    names.map((name, index) => [`src/use${index}.ts`, functionSource(`use${index}`, 20, [`${name}(basket);`])]),
  );
  const { requests } = await (await setUpPullRequest(base, head)).run({ 'max-chunk-chars': 16_000 });
  const sections = requests.map(({ text }) => text.split(/^## (?:Changes|Context).*\n/m).slice(1));
  const total = (index) => sections.reduce((chars, both) => chars + (both[index]?.length ?? 0), 0);
  expect(total(1) / total(0)).toBeGreaterThan(0.2);
  expect(total(1) / total(0)).toBeLessThan(0.4);
  expect(Math.max(...sections.map((both) => both.join('').length))).toBeLessThanOrEqual(16_000);
});

describe('what the model asks for', () => {
  const token = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_');
  const base = {
    'far/away.ts': functionSource('distantThing'),
    'conf/app.yml': `port: 8080\ntoken: ${token}\n`,
    '.env': 'PASSWORD=hunter2\n',
    'private/plan.ts': functionSource('excludedPlan'),
    'link.ts': { link: '/etc/hostname' },
  };

  test('is served from the head, but nothing private or excluded', async () => {
    const needs = [
      ['lib.distantThing()', 'app.yml', '.env', 'private/plan.ts', 'excludedPlan'],
      ['../../etc/hostname', 'link.ts'],
    ];
    const { run } = await setUpPullRequest(
      base,
      { 'a.ts': functionSource('a') },
      { override: ({ index }) => ({ reply: { findings: [], need: needs[index] } }) },
    );
    const { requests, sent, status } = await run({ exclude: 'private' });
    expect([status, requests.length]).toEqual(['complete', 3]);
    expect(['factors.distantThing_0', 'port: 8080'].filter((text) => !requests[1].text.includes(text))).toEqual([]);
    expect(requests[2].text).toContain(
      'cannot be shown: "../../etc/hostname", "link.ts", ".env", "private/plan.ts", "excludedPlan"',
    );
    expect(sent).not.toMatch(/hunter2|factors\.excludedPlan|ghp_/);
  });

  test('is no review by itself', async () => {
    const { run } = await setUpPullRequest(
      base,
      { 'a.ts': functionSource('a') },
      { override: () => ({ reply: { need: ['distantThing'] } }) },
    );
    expect((await run()).report.files[0].status).toBe('failed');
  });

  test('is served at most twice', async () => {
    const { run } = await setUpPullRequest(
      base,
      { 'a.ts': functionSource('a') },
      { override: ({ index }) => ({ reply: { findings: [], need: [`name${index}`] } }) },
    );
    expect((await run()).requests.map(({ text }) => text.includes('no more code can be shown'))).toEqual([
      false,
      false,
      true,
    ]);
  });
});

describe('house rules', () => {
  test('come from the base branch, for the folders and paths that they govern, within a limit', async () => {
    const config =
      '\ufefflanguage: Deutsch\r\npath-instructions:\r\n  - {paths: "*.ts", instructions: Typed rule}\r\n  - {paths: "*.sql", instructions: Other rule}\r\n';
    const base = {
      'AGENTS.md': 'Long rule. '.repeat(9000),
      'REVIEW.md': 'Root rule',
      'pay/CLAUDE.md': 'Pay rule',
      'web/AGENTS.md': 'Web rule',
      '.github/diffpool.yml': config,
    };
    const { requests } = await (
      await setUpPullRequest(base, { 'pay/a.ts': functionSource('a'), 'pay/REVIEW.md': 'Own rule' })
    ).run({
      instructions: 'Input rule',
      exclude: '*.md',
    });
    const prompt = requests[0].body.messages.map(({ content }) => content).join('\n');
    expect(new Set(prompt.match(/\w+(?= rule\b)|Deutsch/g))).toEqual(
      new Set(['Deutsch', 'Input', 'Root', 'Long', 'Typed', 'Pay', 'a']),
    );
    expect(prompt.length).toBeLessThan(18_000);
  });

  test("a pull request's own config file is validated and not applied", async () => {
    const { github, run, push } = await setUpPullRequest(
      {},
      { '.github/diffpool.yml': 'exclude: a.ts\nverfy: no\n', 'a.ts': functionSource('a') },
    );
    expect((await run()).sent).toContain('factors.a_0');
    expect(github.threads).toMatchObject([{ line: 2, body: expect.stringContaining('Did you mean "verify"') }]);
    push({ '.github/diffpool.yml': 'exclude: a.ts\nverify: no\n' });
    expect((await run()).report.counts.high).toBe(0);
  });

  test('a broken one on the base branch stops the run before any request', async () => {
    const { failure, requests } = await (
      await setUpPullRequest({ '.github/diffpool.yml': 'exlude: a' }, { 'a.ts': 'a\n' })
    ).run();
    expect([failure, requests]).toEqual([expect.stringMatching(/^config-file .* line 1.*"exclude"/), []]);
  });
});
