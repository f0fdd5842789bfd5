import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AnchorResolver } from '../../src/findings/anchor-resolver.js';
import { Redactor } from '../../src/util/redactor.js';
import { changeOf } from '../support/codebase.js';
import { closeAfterTest, setUpPullRequest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

const padding = Array.from({ length: 12 }, (_, index) => `pad(${index});\n`).join('');
const BASE = { 'a.ts': `farAway(now);\n${padding}guard(owner);\nkeep(this);\n`, '.env': 'DB_PASSWORD=hunter2\n' };
const HEAD = { 'a.ts': `farAway(now);\n${padding}keep(this);\nretry(order);\nfirst(a,\n\n    b);\nretry(order);\n` };

async function resolver() {
  const { files, headFiles } = await changeOf(closeAfterTest(new Repo(BASE, HEAD)));
  const anchors = new AnchorResolver(files, headFiles, new Redactor());
  return (fields) => anchors.find({ path: 'a.ts', ...fields }, ['a.ts']);
}

test.each([
  ['a miscounted line', { quote: 'first(a,', line: 2 }, { line: 16, side: 'RIGHT', inDiff: true }],
  ['the nearer of two equal lines', { quote: 'retry(order);', line: 20 }, { line: 19 }],
  ['several lines with other spacing', { quote: 'first(a,\nb);' }, { startLine: 16, line: 18 }],
  ['a quote with its number and sign', { quote: '15 + retry(order);', line: 15, path: 'b/a.ts' }, { line: 15 }],
  ['a removed line', { quote: 'guard(owner);' }, { line: 14, side: 'LEFT' }],
  ['a quote under the wrong path', { quote: 'first(a,', path: '{"toString":1}' }, { path: 'a.ts', line: 16 }],
  ['a line outside the diff', { quote: 'farAway(now);' }, { line: 1, inDiff: false }],
])('finds %s', async (_, fields, expected) => {
  expect(await (await resolver())(fields)).toMatchObject(expected);
});

test.each([
  ['code that does not exist', { quote: 'launch(missiles)', line: 15 }],
  ['a quote that is too short to mean anything', { quote: 'a', line: 15 }],
  ['no quote, on a line that did not change', { quote: '', line: 900 }],
  ['a line of a private file', { path: '.env', quote: 'DB_PASSWORD=', line: 1 }],
])('does not find %s', async (_, fields) => {
  expect(await (await resolver())(fields)).toBeUndefined();
});

test('any quote, path and line gives real lines of the change or nothing', async () => {
  const find = await resolver();
  const text = fc.array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 4 }),
      fc.constantFrom('retry(order);', 'a.ts', '.env', '\n', '15 + ', '```', '⋮', '"'),
    ),
    { maxLength: 6 },
  );
  await fc.assert(
    fc.asyncProperty(text, text, fc.nat(30), async (quote, path, line) => {
      const match = await find({ quote: quote.join(''), path: path.join(''), line });
      const file = (match?.side === 'LEFT' ? BASE : HEAD)['a.ts'].split('\n');
      expect(match?.code).toEqual(match && file.slice(match.startLine - 1, match.line));
    }),
  );
});

test('a quote deep in a line longer than a chunk is reviewed, anchored and shown to its check', async () => {
  const needle = { path: 'a.ts', quote: 'needle(x)', severity: 'high', title: 'It breaks' };
  const override = ({ isCheck, text }) =>
    !isCheck && { reply: { findings: text.includes('needle(x)') ? [needle] : [] } };
  const { run } = await setUpPullRequest(
    {},
    { 'a.ts': `${'hay();'.repeat(20_000)}needle(x);${'hay();'.repeat(999)}\n` },
    { override },
  );
  const { report, requests } = await run();
  expect(report).toMatchObject({ status: 'complete', findings: [{ placement: 'inline' }] });
  expect(requests.find(({ isCheck }) => isCheck).text).toContain('needle(x)');
});
