import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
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

export interface Git {
  (args: string[], options?: GitOptions): Promise<Buffer>;
  /** The output as it arrives. git waits for a slow reader, and is stopped if the reader leaves early. */
  stream(args: string[], options?: GitOptions): AsyncGenerator<Buffer>;
}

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
  const baseEnv = { ...process.env, ...BASE_ENV, ...sharedEnv };
  async function* stream(args: string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
    const { input = '', env, signal, maxBytes = Number.POSITIVE_INFINITY } = options;
    const child = spawn('git', args, { cwd, signal, env: { ...baseEnv, ...env } });
    const failure = failureOf(child, args[0], signal);
    // Git may exit before it reads its input; the exit code tells what happened.
    child.stdin.on('error', () => {}).end(input);
    let bytes = 0;
    try {
      for await (const part of child.stdout) {
        bytes += part.length;
        if (bytes > maxBytes)
          throw new UserError(
            `The diff is over ${megabytes(maxBytes)}. Split the change, or exclude its largest files.`,
          );
        yield part;
      }
      const error = await failure;
      if (error) throw error;
    } finally {
      child.kill();
    }
  }
  const run = async (args: string[], options?: GitOptions): Promise<Buffer> => {
    const parts: Buffer[] = [];
    for await (const part of stream(args, options)) parts.push(part);
    return Buffer.concat(parts);
  };
  return Object.assign(run, { stream });
}

/** Resolves when git has ended, with the error if it failed. */
function failureOf(
  child: ChildProcessWithoutNullStreams,
  command = '',
  signal?: AbortSignal,
): Promise<UserError | undefined> {
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = shorten(stderr + text, 600);
  });
  return new Promise((resolve) => {
    child.on('error', (error) => {
      const reason = signal?.aborted
        ? `Stopped during git ${command}: ${signal.reason}.`
        : `git could not start (${error.message}). Install git 2.31 or later.`;
      // This also ends the reading, since a helper that git started may keep the output open.
      child.stdout.destroy(new UserError(reason));
      resolve(new UserError(reason));
    });
    child.on('close', (code) => {
      resolve(code === 0 ? undefined : new GitError(`git ${command} failed: ${stderr.trim() || `exit code ${code}`}`));
    });
  });
}
