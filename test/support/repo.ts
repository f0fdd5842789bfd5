import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Buffer | { link: string } | null>;

const IDENTITY = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];

export function git(folder: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...IDENTITY, ...args], {
    cwd: folder,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 29,
  }).trimEnd();
}

/** A real repository with the branches `main` and `feature`, inside a temporary folder of its own. */
export class Repo {
  readonly root = mkdtempSync(join(tmpdir(), 'diffpool-test-'));
  readonly folder = join(this.root, 'acme', 'shop');
  #branch = 'main';

  constructor(base?: Files, head?: Files) {
    mkdirSync(this.folder, { recursive: true });
    this.git('init', '--quiet', '--initial-branch=main', '--template=');
    writeFileSync(join(this.folder, '.git/config'), '[uploadpack]\nallowAnySHA1InWant\nallowFilter\n[gc]\nauto=0\n', {
      flag: 'a',
    });
    if (!base) return;
    this.commit('main', base);
    this.git('branch', 'feature');
    this.commit('feature', head ?? {});
  }

  /** Two commits of another repository, without copying it. */
  static borrowing(source: string, base: string, head: string) {
    const repo = new Repo();
    const objects = git(source, 'rev-parse', '--path-format=absolute', '--git-path', 'objects');
    writeFileSync(join(repo.folder, '.git/objects/info/alternates'), `${objects}\n`);
    repo.git('update-ref', 'refs/heads/main', git(source, 'rev-parse', `${base}^{commit}`));
    repo.git('update-ref', 'refs/heads/feature', git(source, 'rev-parse', `${head}^{commit}`));
    return repo;
  }

  git(...args: string[]) {
    return git(this.folder, ...args);
  }

  id(revision: string) {
    return this.git('rev-parse', revision);
  }

  commit(branch: string, files: Files) {
    if (branch !== this.#branch) this.git('checkout', '--quiet', branch);
    this.#branch = branch;
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.folder, path);
      mkdirSync(dirname(file), { recursive: true });
      rmSync(file, { force: true });
      if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(file, content);
      else if (content) symlinkSync(content.link, file);
    }
    this.git('add', '--all', '--force');
    this.git('commit', '--quiet', '--allow-empty', '--message', `Change ${branch}`);
  }

  rebase() {
    this.git('rebase', '--quiet', 'main', 'feature');
    this.#branch = 'feature';
  }

  scratch() {
    return mkdtempSync(join(this.root, 'scratch-'));
  }

  /** A checkout as a workflow would have it. */
  checkout(kind: 'full' | 'shallow' | 'partial' | 'none') {
    const folder = this.scratch();
    const flags = { full: [], shallow: ['--depth=1'], partial: ['--filter=blob:none'], none: undefined }[kind];
    if (flags)
      git(folder, 'clone', '--quiet', '--no-checkout', '--branch=feature', ...flags, `file://${this.folder}`, '.');
    return folder;
  }

  close() {
    rmSync(this.root, { recursive: true, force: true });
  }
}
