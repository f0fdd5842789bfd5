import { expect, test } from 'vitest';
import { mergeRules } from '../../src/config/rules.js';
import { openLocalRange } from '../../src/git/local.js';
import { loadChange } from '../../src/review/change-set.js';
import { Redactor } from '../../src/util/redactor.js';
import { readTestInputs } from '../support/inputs.js';
import { closeAfterTest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

/** The house rules for a change to pay/charge.ts. */
async function rulesFor(base, inputs = {}, head = {}) {
  const repo = closeAfterTest(new Repo(base, { ...head, 'pay/charge.ts': 'charge();\n' }));
  const range = await openLocalRange(repo.folder, {}, repo.scratch());
  const redactor = new Redactor();
  const { guidelines } = await loadChange(range, mergeRules(readTestInputs(inputs, redactor), {}), redactor);
  const scoped = guidelines.scoped(['pay/charge.ts']);
  return { general: guidelines.general, scoped, all: `${guidelines.general}\n${scoped}` };
}

test("other tools' rule files are read, in the folders above a changed file", async () => {
  const { general, scoped, all } = await rulesFor({
    '.github/copilot-instructions.md': Buffer.from('\ufeffCopilot rule', 'utf16le'),
    '.cursor/BUGBOT.md': 'Root rule',
    'pay/.cursor/BUGBOT.md': 'Pay rule',
    'ship/.cursor/BUGBOT.md': 'Ship rule',
  });
  expect(general).toMatch(/Root rule[\s\S]*Copilot rule/);
  expect(scoped).toContain('Pay rule');
  expect(all).not.toContain('Ship rule');
});

test('imports are relative to the importing file, nest, and are sent once', async () => {
  const { general, scoped } = await rulesFor({
    'CLAUDE.md': 'Follow @docs/money.md, and (@docs/my\\ style.md#names). @missing.md',
    'docs/money.md': 'Whole cents. @./deep/tax.md',
    'docs/my style.md': 'Short names.',
    'docs/deep/tax.md': 'Round once. @../../CLAUDE.md',
    'pay/AGENTS.md': '@../docs/money.md @../docs/cards.md',
    'docs/cards.md': 'Never log cards.',
  });
  expect(general.match(/Whole cents|Short names|Round once|Follow/g)).toHaveLength(4);
  expect(scoped).toContain('Never log cards');
  expect(scoped).not.toContain('Whole cents');
});

test('code and addresses import nothing', async () => {
  const { all } = await rulesFor({
    'CLAUDE.md': '`@a.md` and `x @a.md y` me@a.md\n```\n@a.md\n```',
    'a.md': 'UNWANTED',
  });
  expect(all).not.toContain('UNWANTED');
});

test('excluded, private, linked and binary files are not sent, nor are credentials', async () => {
  const base = {
    'CLAUDE.md': '@.env @legacy/notes.md @link.md @logo.png @../outside.md Use first-key-0001.',
    'pay/AGENTS.md': 'UNWANTED',
    '.env': 'A=UNWANTED',
    'legacy/notes.md': 'UNWANTED',
    'link.md': { link: '.env' },
    'logo.png': '\0UNWANTED',
  };
  const { all } = await rulesFor(base, { exclude: 'legacy/, AGENTS.md' });
  expect(all).toContain('Use [REDACTED].');
  expect(all).not.toContain('UNWANTED');
});

test('a change cannot set its own rules, nor those that are imported', async () => {
  const { all } = await rulesFor({ 'CLAUDE.md': '@a.md', 'a.md': 'Strict' }, {}, { 'a.md': 'Lax', 'REVIEW.md': 'Lax' });
  expect(all).toContain('Strict');
  expect(all).not.toContain('Lax');
});

test('imports stop at 5 levels and 20 files', async () => {
  const numbered = (length, entry) => Object.fromEntries(Array.from({ length }, (_, index) => entry(index)));
  const chain = numbered(8, (index) => [`deep${index}.md`, `Level @deep${index + 1}.md`]);
  const flat = numbered(30, (index) => [`flat${index}.md`, `Flat ${index}`]);
  const { all } = await rulesFor({
    ...chain,
    ...flat,
    'CLAUDE.md': '@deep0.md',
    'AGENTS.md': `@${Object.keys(flat).join(' @')}`,
  });
  expect(all.match(/Level/g)).toHaveLength(5);
  expect(all.match(/Flat/g)).toHaveLength(20);
});

test('long rule files are cut to 6,000 characters, and instructions never', async () => {
  const instructions = 'i'.repeat(9000);
  const base = { 'REVIEW.md': 'Short rule', 'AGENTS.md': 'a'.repeat(20_000), 'pay/AGENTS.md': 'b'.repeat(20_000) };
  const { general, scoped } = await rulesFor(base, { instructions });
  expect(general).toContain(instructions);
  expect(general).toContain('Short rule');
  expect(general.length - instructions.length).toBeLessThan(6010);
  expect(scoped).toHaveLength(6000);
});
