import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCheck, parseReview } from '../../src/prompts/replies.js';

const finding = {
  path: 'a.ts',
  line: 3,
  quote: 'run({a})',
  severity: 'high',
  title: 'It breaks',
  body: 'Badly.',
  evidence: ['run'],
};
const json = JSON.stringify({ findings: [finding] });

test.each([
  json,
  `Here it is:\n\`\`\`json\n${json}\n\`\`\`\nHope that's {useful}.`,
  `<think>Empty would be {"findings": []}.</think>${json}`,
  `Empty would be {"findings": []} I think.</think>${json}`,
  `[THINK]{"findings": []}[/THINK]${json}`,
  `${json}\nWith none, I would have said {"findings": []}.`,
  json.replace('"high"', '"Critical"').replace(':3', ':"L3-5"').replace('"findings"', '"Findings"'),
  json.replace('}]}', '},]}'),
  json.replaceAll('"', "'"),
  JSON.stringify([finding]),
])('reads %j', (reply) => expect(parseReview(reply)).toEqual({ findings: [finding], need: [] }));

test('a finding needs no line, and may quote a reasoning tag', () => {
  const reply = `Sure: ${JSON.stringify({ findings: [{ ...finding, line: null, quote: 'split("</think>")' }] })}`;
  expect(parseReview(reply)?.findings).toEqual([{ ...finding, line: undefined, quote: 'split("</think>")' }]);
});

test.each([
  '',
  'I cannot help with that.',
  '{}',
  'null',
  '{"findings": null}',
  '{"findings": "none"}',
  '{"findings": [{}]}',
  '{"findings": ["it breaks"]}',
  '{"findings": [{"path": "", "line": 0, "quote": "", "title": "Failed", "body": "", "severity": "high"}]}',
  '{"findings": [{"path": "a.ts", "line": 1, "quote": "[1]", "title": "[2]", "body": "[3]", "severity": "high"}]}',
  '{"error": "x"}',
  'The list [] is empty.',
  '<think>{"findings": []}',
  `Like {"findings": []}: ${json.slice(0, -9)}`,
])('%j is no review', (reply) => expect(parseReview(reply)).toBeUndefined());

test('no cut-off reply reads as a review', () => {
  for (let length = 0; length < json.length; length++) expect(parseReview(json.slice(0, length))).toBeUndefined();
});

test('an answer in two parts keeps the findings of both', () => {
  const second = JSON.stringify({ findings: [{ ...finding, title: 'One more' }] });
  expect(parseReview(`${json}\nAlso:\n${second}`)?.findings.map(({ title }) => title)).toEqual([
    'It breaks',
    'One more',
  ]);
});

test('a malformed finding or field costs only itself', () => {
  const deep = `{"path":"a.ts","title":"Odd","line":${'['.repeat(20_000)}${']'.repeat(20_000)},"evidence":[1,"x"]}`;
  const reply = `{"findings":[null,"See above.",{"severity":"high"},${deep},${JSON.stringify(finding)}],"need":7}`;
  expect(parseReview(reply)).toMatchObject({
    findings: [{ title: 'Odd', line: undefined, evidence: ['x'] }, finding],
    need: [],
  });
});

test.each([
  ['High (data loss)', 'high'],
  ['medium - overflow', 'medium'],
  ['low - only the error text', 'low'],
  ['unheard of', 'medium'],
])('the severity %j is %s', (severity, expected) => {
  expect(parseReview(JSON.stringify([{ ...finding, severity }]))?.findings[0].severity).toBe(expected);
});

test('a check needs only a verdict', () => {
  expect(parseCheck('```json\n{"verdict": "Rejected"}\n```')).toEqual({
    check: { result: 'rejected', reason: '' },
    need: [],
  });
});

test('a check may give a severity, a duplicate and a need', () => {
  const reply = { verdict: 'confirmed', reason: 'Yes.', severity: 'Low', duplicate_of: '[N2]', need: ['a.ts'] };
  expect(parseCheck(JSON.stringify(reply))).toEqual({
    check: { result: 'confirmed', reason: 'Yes.', severity: 'low', duplicateOf: 'n2' },
    need: ['a.ts'],
  });
});

test.each(['{"verdict": "not confirmed"}', 'confirmed'])('%j is no check', (reply) => {
  expect(parseCheck(reply)).toBeUndefined();
});

test('any JSON gives a result or none, and never throws', () => {
  const value = fc.jsonValue({ maxDepth: 3 });
  const fields = fc.dictionary(
    fc.constantFrom(...Object.keys(finding), 'suggestion', 'verdict', 'need', 'duplicate_of'),
    value,
  );
  fc.assert(
    fc.property(fields, (odd) => {
      expect(parseReview(JSON.stringify({ findings: [odd, finding] }))?.findings.at(-1)).toEqual(finding);
      expect(() => parseCheck(JSON.stringify(odd))).not.toThrow();
    }),
  );
});

test('damage never throws, and never turns findings into none', () => {
  const scraps = fc.constantFrom(
    '{',
    '}',
    '[',
    ']',
    '"',
    "'",
    '\\',
    ',',
    ':',
    '<think>',
    '</think>',
    '```',
    'null',
    '\0',
    '{"findings":',
  );
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(json.length), fc.nat(4), fc.oneof(scraps, fc.string())), { maxLength: 4 }),
      (edits) => {
        const reply = edits.reduce(
          (text, [at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length),
          json,
        );
        expect(parseReview(reply)?.findings).not.toEqual([]);
      },
    ),
    { numRuns: 5000 },
  );
});
