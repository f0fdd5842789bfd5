import { describe, expect, test } from 'vitest';
import { change, defectLine, functionSource } from '../support/code.js';
import { httpError } from '../support/provider.js';
import { setUpPullRequest } from '../support/pull-request.js';

const claim = (more) => ({ path: 'a.ts', severity: 'high', title: 'It breaks', body: 'Badly.', ...more });
const saying = (...findings) => ({ override: ({ isCheck }) => !isCheck && { reply: { findings } } });

describe('anchors', () => {
  const padding = Array.from({ length: 12 }, (_, index) => `pad(${index});\n`).join('');
  const base = { 'a.ts': `farAway(now);\n${padding}guard(owner);\nkeep(this);\n` };
  const head = { 'a.ts': `farAway(now);\n${padding}keep(this);\nretry(order);\nfirst(a,\n\n    b);\nretry(order);\n` };

  test.each([
    ['a miscounted line', { quote: 'first(a,', line: 2 }, [16, 16, 'RIGHT', 'inline']],
    ['the nearer of two equal lines', { quote: 'retry(order);', line: 20 }, [19, 19, 'RIGHT', 'inline']],
    ['several lines, respaced', { quote: 'first(a,\nb);' }, [16, 18, 'RIGHT', 'inline']],
    [
      'a quote with its number and sign',
      { quote: '15 + retry(order);', line: 15, path: 'b/a.ts' },
      [15, 15, 'RIGHT', 'inline'],
    ],
    ['a removed line', { quote: 'guard(owner);' }, [14, 14, 'LEFT', 'inline']],
    ['the wrong file', { quote: 'first(a,', path: 'other.ts' }, [16, 16, 'RIGHT', 'inline']],
    ['a line outside the diff', { quote: 'farAway(now);' }, [1, 1, 'RIGHT', 'summary']],
    ['code that does not exist', { quote: 'launch(missiles)', line: 15 }, [15, 15, 'RIGHT', 'discarded']],
    ['a quote that says nothing', { quote: 'a', line: 15 }, [15, 15, 'RIGHT', 'discarded']],
    ['no quote at all', { quote: '', line: 900 }, [900, 900, 'RIGHT', 'discarded']],
  ])('%s', async (_, said, expected) => {
    const { report } = await (await setUpPullRequest(base, head, saying(claim(said)))).run();
    expect(report.findings.map(({ startLine, line, side, placement }) => [startLine, line, side, placement])).toEqual([
      expected,
    ]);
  });

  test('a quote deep in a line longer than a chunk is reviewed, anchored and shown to its check', async () => {
    const override = ({ isCheck, text }) =>
      !isCheck && { reply: { findings: text.includes('needle(x)') ? [claim({ quote: 'needle(x)' })] : [] } };
    const { run } = await setUpPullRequest(
      {},
      { 'a.ts': `${'hay();'.repeat(20_000)}needle(x);${'hay();'.repeat(999)}\n` },
      { override },
    );
    const { report, requests } = await run();
    expect([report.status, report.findings[0].placement]).toEqual(['complete', 'inline']);
    expect(requests.find(({ isCheck }) => isCheck).text).toContain('needle(x)');
  });

  test('a repeat is dropped, and another point about the same line joins its comment', async () => {
    const said = [
      claim({ quote: 'first(a,' }),
      claim({ quote: 'first(a,' }),
      claim({ quote: 'first(a,', severity: 'medium', title: 'A handle leaks', body: 'Never closed.' }),
    ];
    const { github, run } = await setUpPullRequest(base, head, saying(...said));
    await run();
    expect(github.threads.map(({ body }) => body.match(/It breaks|A handle leaks/g))).toEqual([
      ['It breaks', 'A handle leaks'],
    ]);
  });
});

describe('suggestions', () => {
  const head = {
    'a.py': 'def pay(order):\n    if order.open:\n        charge(order)\n    return order\n',
    'a.rb': 'def pay\n  charge(order)\nend\n',
  };

  test.each([
    [
      'a.py',
      'charge(order)',
      'if order.due:\n    charge(order)',
      '```suggestion\n        if order.due:\n            charge(order)\n```',
    ],
    [
      'a.py',
      'charge(order)',
      'check(order)\n        charge(order)',
      '```suggestion\n        check(order)\n        charge(order)\n```',
    ],
    ['a.py', 'charge(order)', 'charge(order', '```\n        charge(order\n```'],
    ['a.py', 'order.open', 'order.due', '```\n    order.due\n```'],
    ['a.py', 'charge(order)', 'if order.open:\n    bill(order)', '```\n        if order.open:'],
    ['a.rb', 'charge(order)', 'bill(order)', '```suggestion\n  bill(order)\n```'],
    ['a.rb', 'charge(order)', 'bill(order', '```\n  bill(order\n```'],
  ])('in %s, %j to %j', async (path, quote, suggestion, shown) => {
    const { github, run } = await setUpPullRequest({}, head, saying(claim({ path, quote, suggestion })));
    await run();
    expect(github.threads[0].body).toContain(shown);
  });

  test('a redacted line still anchors, and gets none', async () => {
    const token = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_');
    const { github, run } = await setUpPullRequest(
      {},
      { 'a.ts': `log('${token}');\n` },
      saying(claim({ quote: "log('[REDACTED]');", suggestion: 'log();' })),
    );
    const { report, sent } = await run();
    expect(
      github.threads.map(({ line, body }) => [
        line,
        /credential is committed/.test(body),
        /It breaks/.test(body),
        body.includes('```'),
      ]),
    ).toEqual([
      [1, true, false, false],
      [1, false, true, false],
    ]);
    expect(JSON.stringify([report, sent, github.threads, github.comments])).not.toContain(token);
  });
});

describe('checks', () => {
  test.each([
    ['high', { reply: { verdict: 'rejected', reason: 'Guarded.' } }, 'discarded', 0],
    ['high', { reply: { verdict: 'unsure' } }, 'inline', 1],
    ['medium', { reply: { verdict: 'unsure' } }, 'artifact', 0],
    ['medium', httpError(500, 'Down'), 'inline', 1],
  ])('a %s finding whose check gives %j goes to %s', async (severity, override, placement, open) => {
    const { github, run } = await setUpPullRequest(
      {},
      { 'a.ts': functionSource('a', 4, [defectLine('a', severity)]) },
      { override: ({ isCheck }) => isCheck && override },
    );
    const { report } = await run();
    expect([report.status, report.findings[0].placement, report.counts[severity]]).toEqual([
      'complete',
      placement,
      open,
    ]);
    expect([/could not be checked/.test(github.summary()), /Unverified/.test(github.threads[0]?.body)]).toEqual([
      Boolean(override.status),
      Boolean(override.status),
    ]);
  });

  test('only what would be posted is checked, and only checks speak of a verdict', async () => {
    const { run } = await setUpPullRequest(
      {},
      { 'a.ts': functionSource('a', 4, [defectLine('one'), defectLine('two', 'low')]) },
    );
    expect((await run()).requests.map(({ body }) => JSON.stringify(body).includes('verdict'))).toEqual([false, true]);
    expect((await run({ verify: false })).requests).toHaveLength(1);
  });
});

describe('a request that is at fault', () => {
  const { base, head, defects } = change(12, 900);
  const seenIn = (requests) =>
    new Set(
      requests.filter(({ answered }) => answered).flatMap(({ text }) => text.match(/factors\.s1f\d+p\w+/g) ?? []),
    );
  const changed = seenIn([{ answered: true, text: Object.values(head).join('') }]);

  test.each([
    ['too long', ({ text }) => text.length > 6000 && httpError(400, 'maximum context length exceeded')],
    ['cut off', ({ text }) => text.length > 6000 && { cutOff: true }],
    ['cut in silence', ({ text }) => text.length > 9000 && { inputTokens: 1000, reply: { findings: [] } }],
    [
      'refused for a parameter',
      ({ body }) =>
        'temperature' in body
          ? httpError(400, "Unsupported: 'temperature'")
          : body.response_format && httpError(400, 'response_format is unavailable'),
    ],
    ['refused with no reason', ({ body }) => body.stream_options && httpError(400, 'Bad request')],
  ])('is mended when it is %s', async (_, override) => {
    const { github, run } = await setUpPullRequest(base, head, { override });
    const { status, requests } = await run({ temperature: 0.1, 'max-in-flight': 1 });
    expect([status, github.threads.length, seenIn(requests)]).toEqual(['complete', defects.length, changed]);
    expect(requests.filter(({ answered }) => !answered).length).toBeLessThan(12);
  });

  test('is narrowed down to the file that a content filter refuses', async () => {
    const { github, run } = await setUpPullRequest(base, head, {
      override: ({ text }) => text.includes('s1f4p0_1;') && httpError(400, 'content_filter: private words'),
    });
    const { report } = await run();
    expect([report.status, report.files.filter(({ status }) => status === 'failed').map(({ path }) => path)]).toEqual([
      'partial',
      ['src/part0/s1f4.ts'],
    ]);
    expect(JSON.stringify([report, github.comments])).not.toContain('private words');
  });

  test('source is reviewed before tests and docs when tokens run short', async () => {
    const { run } = await setUpPullRequest(base, {
      ...head,
      'docs/a.md': 'Words.\n'.repeat(4000),
      'a/x.test.ts': functionSource('tested', 900),
    });
    const { report } = await run({ 'token-budget': 36_000 });
    expect(report.files.filter(({ status }) => status === 'failed').map(({ path }) => path)).toEqual([
      'a/x.test.ts',
      'docs/a.md',
    ]);
  });
});

test('an address where nothing listens is given up on after a few tries', async () => {
  const { base, head } = change(30, 3000);
  const { provider, run } = await setUpPullRequest(base, head);
  provider.close();
  const { failure, report } = await run();
  expect(failure).toMatch(/nothing answers at base-url/);
  expect(report.timeline.at(-1).end).toBeLessThan(5000);
});

test.each([
  ['nonsense', () => ({ reply: 'LGTM!' }), /not the JSON/],
  ['a wrong address', () => httpError(404, 'Not Found'), /base-url/],
  ['a window too small for anything', () => httpError(400, 'maximum context length exceeded'), /too long/],
  ['answers that are always cut off', () => ({ cutOff: true }), /cut off/],
])('%s is unavailable, and never reads as a pass', async (_, override, reason) => {
  const { base, head } = change(30, 4000);
  const { github, run } = await setUpPullRequest(base, head, { override });
  const { status, failure, requests } = await run();
  expect([status, github.reviews, github.statuses[0].state]).toEqual(['unavailable', [], 'failure']);
  expect(failure).toMatch(reason);
  expect(github.summary()).toMatch(/needs a human review(?![\s\S]*no findings)/);
  expect(requests.length).toBeLessThan(150);
});
