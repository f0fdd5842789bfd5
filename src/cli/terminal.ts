import type { Inputs } from '../config/schema.js';
import type { ProgressListener } from '../review/coverage.js';
import { type Log, logLine } from '../util/log.js';
import { Redactor } from '../util/redactor.js';
import type { Runtime } from '../util/runtime.js';
import { count, grouped } from '../util/text.js';
import type { Flags } from './flags.js';

/** What every command receives. */
export interface CommandContext {
  inputs: Inputs;
  flags: Flags;
  terminal: Terminal;
  runtime: Runtime;
  scratch: string;
  folder: string;
}

export interface ProgressBar {
  update: ProgressListener;
  stop(): void;
}

const CLEAR_LINE = '\r\u001b[K';
const BAR_WIDTH = 24;

/** Results go to standard output, and everything else to standard error. */
export class Terminal implements Log {
  readonly redactor = new Redactor();
  readonly colour = process.stdout.isTTY && process.stdout.hasColors();
  #status = '';

  constructor() {
    // A reader such as "head" may close the pipe early.
    process.stdout.on('error', () => {});
  }

  print(text: string): void {
    process.stdout.write(this.redactor.redact(text));
  }

  /** Prints rows in columns. Numbers are right-aligned. */
  table(rows: (string | number)[][]): void {
    const cells = rows.map((row) =>
      row.map((cell) => (typeof cell === 'number' ? grouped(cell) : logLine(this.redactor, cell))),
    );
    const widths =
      cells[0]?.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0)) ?? [];
    const pad = (cell: string, column: number): string =>
      cell[typeof rows.at(-1)?.[column] === 'number' ? 'padStart' : 'padEnd'](widths[column] ?? 0);
    this.print(`${cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')}\n`);
  }

  info(message: string): void {
    process.stderr.write(`${this.#status && CLEAR_LINE}${logLine(this.redactor, message)}\n${this.#status}`);
  }

  warn(message: string): void {
    this.info(`warning: ${message}`);
  }

  fail(message: string): void {
    this.info(`error: ${message}`);
    process.exitCode = 1;
  }

  /** Shows a live progress line on a terminal until it is stopped. */
  startProgress(): ProgressBar | undefined {
    if (!process.stderr.isTTY) return undefined;
    const start = performance.now();
    let bar = '░'.repeat(BAR_WIDTH);
    let files = 'starting';
    const draw = (): void => this.#show(`${bar} ${files} · ${Math.floor((performance.now() - start) / 1000)} s`);
    const ticker = setInterval(draw, 250);
    return {
      update: (share, done, total) => {
        bar = '█'.repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, '░');
        files = `${done} of ${count(total, 'file')}`;
        draw();
      },
      stop: () => {
        clearInterval(ticker);
        this.#show('');
      },
    };
  }

  #show(status: string): void {
    this.#status = status;
    process.stderr.write(CLEAR_LINE + status);
  }
}
