// The author of a simulated pull request: a list of functions for each file, some of them defective.
import { defectLine, functionSource } from './code.js';
import type { seeded } from './random.js';
import { Repo } from './repo.js';

interface AddedFunction {
  /** The names of the defects that its one bad line has while it is defective. */
  names: string[];
  defective: boolean;
  /** A comment on that line, which a fix that does not work changes. */
  remark: string;
}

export interface SourceFile {
  readonly index: number;
  path: string;
  functions: AddedFunction[];
}

const basePath = (index: number) => `src/f${index}.ts`;
const baseSource = (index: number) => functionSource(`old${index}`, 8);
const lineOf = ({ names, remark }: AddedFunction) => names.map((name) => defectLine(name)).join(' ') + remark;

export const isVendored = ({ path }: SourceFile) => path.startsWith('vendor/');
export const defectsIn = ({ functions }: SourceFile) =>
  functions.flatMap(({ names, defective }) => (defective ? names : []));

export class Author {
  readonly files: SourceFile[] = [0, 1, 2].map((index) => ({ index, path: basePath(index), functions: [] }));
  readonly repo = new Repo(Object.fromEntries(this.files.map(({ index, path }) => [path, baseSource(index)])));
  /** The defects, fixed or not, whose file was renamed or taken out. */
  readonly moved = new Set<string>();
  #serial = 0;

  constructor(private readonly random: ReturnType<typeof seeded>) {}

  get defects() {
    return this.files.flatMap(defectsIn);
  }

  fileOf(name: string) {
    return this.files.find((file) => defectsIn(file).includes(name));
  }

  /** The line that has this defect now. */
  lineWith(name: string) {
    return lineOf(this.#functionOf(name));
  }

  add(file: SourceFile, defective: boolean) {
    const added = { names: [`n${++this.#serial}`], defective, remark: '' };
    file.functions[this.random.pick(['push', 'unshift'] as const)](added);
    this.#write(file);
  }

  /** Fixes a defect, or brings a fixed one back. */
  toggle(file: SourceFile) {
    const chosen = this.random.pick(file.functions);
    if (chosen) chosen.defective = !chosen.defective;
    this.#write(file);
  }

  addDefectBeside(name: string) {
    this.#functionOf(name).names.push(`n${++this.#serial}`);
    this.#write(this.fileOf(name));
  }

  failToFix(name: string) {
    this.#functionOf(name).remark = ` // attempt ${++this.#serial}`;
    this.#write(this.fileOf(name));
  }

  moveTo(file: SourceFile, folder: string) {
    this.#noteMove(file);
    this.#write(file, `${folder}/f${file.index}-${++this.#serial}.ts`);
  }

  /** Takes the file out of the pull request. */
  restore(file: SourceFile) {
    this.#noteMove(file);
    file.functions = [];
    this.#write(file, basePath(file.index));
  }

  rebase() {
    this.repo.commit('main', { [`lib/landed${++this.#serial}.ts`]: functionSource(`landed${this.#serial}`) });
    this.repo.rebase();
  }

  #noteMove({ functions }: SourceFile) {
    for (const name of functions.flatMap(({ names }) => names)) this.moved.add(name);
  }

  #functionOf(name: string) {
    return this.fileOf(name).functions.find(({ names }) => names.includes(name));
  }

  #write(file: SourceFile, path = file.path) {
    const added = file.functions.map((one) => functionSource(one.names[0], 6, one.defective ? [lineOf(one)] : []));
    this.repo.commit('feature', { [file.path]: null, [path]: baseSource(file.index) + added.join('') });
    file.path = path;
  }
}
