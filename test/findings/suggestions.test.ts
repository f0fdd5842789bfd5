import { expect, test } from 'vitest';
import { AnchorResolver } from '../../src/findings/anchor-resolver.js';
import { fitSuggestion } from '../../src/findings/suggestions.js';
import { Redactor } from '../../src/util/redactor.js';
import { changeOf } from '../support/codebase.js';
import { closeAfterTest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

const FILES = {
  'a.py': 'def pay(order):\n    log(order)\n    if order.open:\n        charge(order)\n    return order\n',
  'a.ts': 'function pay() {\n  charge(order);\n}\n',
  'a.go': 'package a\n\nfunc pay() {\n\tcharge(order)\n}\n',
  'a.lua': 'charge(order)\n',
  'a.md': '```sh\nnpm install shop\n```\n\nRun the shop.\n',
  'latin1.js': Buffer.from('charge(order); // déjà\n', 'latin1'),
  'token.js': `log('${['ghp', 'a1B2c3D4e5'.repeat(4).slice(4)].join('_')}');\n`,
};

async function fit(path, quote, suggestion) {
  const { files, headFiles } = await changeOf(closeAfterTest(new Repo({}, { [path]: FILES[path] })));
  const match = await new AnchorResolver(files, headFiles, new Redactor()).find({ path, quote }, [path]);
  return fitSuggestion(suggestion, match, headFiles, new Redactor());
}

test.each([
  ['a.py', 'charge(order)', 'if order.due:\n    charge(order)', '        if order.due:\n            charge(order)'],
  ['a.py', 'charge(order)', 'check(order)\n        charge(order)', '        check(order)\n        charge(order)'],
  ['a.ts', 'charge(order);', 'if (due) {\n    charge(order);\n  }', '  if (due) {\n    charge(order);\n  }'],
  ['a.ts', 'charge(order);', '```ts\n  bill(order);\n```', '  bill(order);'],
  ['a.go', 'charge(order)', 'bill(order)', '\tbill(order)'],
  ['a.lua', 'charge(order)', 'bill(order)', 'bill(order)'],
  ['a.md', '```sh\nnpm install shop\n```', '```sh\nnpm ci\n```', '```sh\nnpm ci\n```'],
])('in %s, the fix of %j to %j takes one click', async (path, quote, suggestion, code) => {
  expect(await fit(path, quote, suggestion)).toEqual({ code, oneClick: true });
});

test.each([
  ['adds a syntax error', 'a.py', 'charge(order)', 'charge(order'],
  ['unbalances brackets where there is no grammar', 'a.lua', 'charge(order)', 'bill(order'],
  ['is for a part of the line', 'a.py', 'order.open', 'order.due'],
  ['repeats the lines above', 'a.py', 'charge(order)', 'log(order)\nif order.open:\n    bill(order)'],
  ['repeats the line below', 'a.py', 'charge(order)', 'bill(order)\nreturn order'],
  ['changes the indentation', 'a.py', 'charge(order)', '    charge(order)'],
  ['has spaces for tabs', 'a.go', 'charge(order)', 'if due {\n    charge(order)\n}'],
  ['may or may not mean its fence', 'a.md', 'Run the shop.', '```\nshop\n```'],
  [
    'would write replacement characters',
    'latin1.js',
    'charge(order); // d\ufffdj\ufffd',
    'bill(order); // d\ufffdj\ufffd',
  ],
])('a fix that %s is only shown', async (_, path, quote, suggestion) => {
  expect(await fit(path, quote, suggestion)).toMatchObject({ oneClick: false });
});

test('a masked line gets no fix', async () => {
  expect(await fit('token.js', "log('[REDACTED]');", 'log();')).toBeUndefined();
});
