import { readRules } from '../../src/config/base-config.js';
import { readRequestedCode } from '../../src/context/requested-code.js';
import { openLocalRange } from '../../src/git/local.js';
import { followUpMessage } from '../../src/prompts/sections.js';
import { loadChange } from '../../src/review/change-set.js';
import { Redactor } from '../../src/util/redactor.js';
import { readTestInputs } from './inputs.js';
import { closeAfterTest } from './pull-request.js';
import { type Files, Repo } from './repo.js';

export async function changeOf(repo: Repo, inputs = {}) {
  const range = await openLocalRange(repo.folder, { base: 'main', head: 'feature' }, repo.scratch());
  return loadChange(range, await readRules(range, readTestInputs(inputs)), new Redactor());
}

/** Returns a function that gives the message with which a model's `need` would be answered. */
export async function lookUpIn(base: Files, inputs = {}, head: Files = { 'src/a.ts': 'run();\n' }) {
  const repo = closeAfterTest(new Repo(base, head));
  const { codebase } = await changeOf(repo, inputs);
  const [from] = Object.keys(head);
  const ask = async (items: string[], room = 36_000) =>
    followUpMessage(await readRequestedCode(codebase, { items, from, shown: new Map(), room }), true);
  return Object.assign(ask, { repo });
}

export const numberedLines = (name: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${name}_${index + 1}: some value\n`).join('');
