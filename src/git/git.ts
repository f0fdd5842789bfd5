import { spawn } from 'node:child_process';
import { UserError } from '../util/errors.js';
import { megabytes } from '../util/limits.js';
import { shorten } from '../util/text.js';

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** If the output grows past this size, git is stopped and the call fails. */
  maxBytes?: number;
}

export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>;

export class GitError extends UserError {}

const BASE_ENV = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_DIFF_OPTS: '',
  GIT_FLUSH: '0',
};

/** The variables that give git these settings, after any that the environment already holds. */
export function configEnv(settings: readonly (readonly string[])[]): Record<string, string> {
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

/** Runs git in `cwd`, without a shell. */
export function gitIn(cwd: string, sharedEnv: Record<string, string> = {}): Git {
  return (args, { input = '', env, signal, maxBytes = Number.POSITIVE_INFINITY } = {}) =>
    new Promise((resolve, reject) => {
      const child = spawn('git', args, { cwd, signal, env: { ...process.env, ...BASE_ENV, ...sharedEnv, ...env } });
      const output: Buffer[] = [];
      let bytes = 0;
      let stderr = '';
      child.stdout.on('data', (part: Buffer) => {
        bytes += part.length;
        if (bytes <= maxBytes) {
          output.push(part);
          return;
        }
        child.kill();
        reject(
          new UserError(`The diff is over ${megabytes(maxBytes)}. Split the change, or exclude its largest files.`),
        );
      });
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        stderr = shorten(stderr + text, 600);
      });
      child.on('error', (error) => {
        const reason = signal?.aborted
          ? `Stopped during git ${args[0]}: ${signal.reason}.`
          : `git could not start (${error.message}). Install git 2.31 or later.`;
        reject(new UserError(reason));
      });
      child.on('close', (code) => {
        if (code === 0) resolve(Buffer.concat(output));
        else reject(new GitError(`git ${args[0]} failed: ${stderr.trim() || `exit code ${code}`}`));
      });
      // Git may exit before it reads its input; the exit code tells what happened.
      child.stdin.on('error', () => {}).end(input);
    });
}
