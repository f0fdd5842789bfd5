import { expect, test } from 'vitest';
import { BrokenConfigError, readRules } from '../../src/config/base-config.js';
import { openLocalRange } from '../../src/git/local.js';
import { readTestInputs } from '../support/inputs.js';
import { closeAfterTest, setUpPullRequest } from '../support/pull-request.js';
import { Repo } from '../support/repo.js';

async function rulesOf(base, head = {}, inputs = {}) {
  const repo = closeAfterTest(new Repo(base, head));
  return readRules(await openLocalRange(repo.folder, {}, repo.scratch()), readTestInputs(inputs));
}

const MARKED = '\ufefffail-on: high\r\nlanguage: 中文\r\n';

test.each([
  ['UTF-8', Buffer.from(MARKED)],
  ['UTF-16LE', Buffer.from(MARKED, 'utf16le')],
  ['UTF-16BE', Buffer.from(MARKED, 'utf16le').swap16()],
])('a config file in %s with a byte-order mark is read', async (_, bytes) => {
  expect(await rulesOf({ '.github/diffpool.yml': bytes })).toMatchObject({ failOn: 'high', language: '中文' });
});

test("a change's own config file is not applied", async () => {
  const rules = await rulesOf({ '.github/diffpool.yaml': 'exclude: a' }, { '.github/diffpool.yaml': 'exclude: "**"' });
  expect(rules.exclude).toEqual(['a']);
});

test('a config file over 64 KB stops the run, and the error names it as it is spelled', async () => {
  await expect(rulesOf({ '.github/diffpool.yaml': '#'.repeat(65_537) })).rejects.toThrow(/diffpool\.yaml.*over 64 KB/);
});

test.each(['yml', 'yaml'])('a pull request that breaks diffpool.%s gets a finding', async (extension) => {
  const path = `.github/diffpool.${extension}`;
  const { run } = await setUpPullRequest({}, { [path]: 'min-severity: high\nfail-on: urgent\n' });
  expect((await run()).report.findings).toMatchObject([{ path, line: 2, severity: 'high' }]);
});

test('fail-on below min-severity is refused with both layers named, and counts as a broken file', async () => {
  const reading = rulesOf({ '.github/diffpool.yml': 'min-severity: high' }, {}, { defaults: 'fail-on: medium' });
  await expect(reading).rejects.toThrow('fail-on (medium, defaults) is below min-severity (high, config file)');
  await expect(reading).rejects.toBeInstanceOf(BrokenConfigError);
});

test.each([{ 'fail-on': 'low' }, { defaults: 'exlude: a' }])('%j is not blamed on the config file', async (inputs) => {
  const reading = rulesOf({ '.github/diffpool.yml': 'language: Svenska' }, {}, inputs);
  await expect(reading).rejects.not.toBeInstanceOf(BrokenConfigError);
});
