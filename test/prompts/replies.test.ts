import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCheck, parseReview } from '../../src/prompts/replies.js';

const finding = { path: 'a.ts', line: 3, quote: 'run({a})', severity: 'high', title: 'It breaks', body: 'Badly.' };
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
])('reads %j', (reply) => expect(parseReview(reply)).toEqual({ claims: [finding], needs: [] }));

test('a finding needs no line, and may quote a reasoning tag', () => {
  const reply = `Sure: ${JSON.stringify({ findings: [{ ...finding, line: null, quote: 'split("</think>")' }] })}`;
  expect(parseReview(reply)?.claims).toEqual([{ ...finding, line: undefined, quote: 'split("</think>")' }]);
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

test('a check is one of three words', () => {
  expect(parseCheck('```json\n{"verdict": "Rejected", "reason": "A guard."}\n```')).toEqual({
    result: 'rejected',
    reason: 'A guard.',
  });
  expect([parseCheck('{"verdict": "not confirmed"}'), parseCheck('confirmed')]).toEqual([undefined, undefined]);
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
        expect(parseReview(reply)?.claims).not.toEqual([]);
      },
    ),
    { numRuns: 5000 },
  );
});
