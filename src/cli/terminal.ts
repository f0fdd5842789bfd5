import type { Inputs } from '../config/schema.js';
import { type Log, logLine } from '../util/log.js';
import { Redactor } from '../util/redactor.js';
import type { Runtime } from '../util/runtime.js';
import { shorten } from '../util/text.js';
import { wrapLine } from '../util/wrap.js';
import type { Flags } from './flags.js';
import { type Cell, formatTable } from './table.js';

/** What every command receives. */
export interface CommandContext {
  inputs: Inputs;
  flags: Flags;
  terminal: Terminal;
  runtime: Runtime;
  scratch: string;
  folder: string;
}

const CLEAR_LINE = '\r\u001b[K';
const DEFAULT_COLUMNS = 80;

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

  /** Prints rows in columns. The first row is the header. */
  table(rows: Cell[][]): void {
    const safe = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? logLine(this.redactor, cell) : cell)));
    this.print(formatTable(safe, process.stdout.columns || DEFAULT_COLUMNS));
  }

  /** Prints a sentence of our own, wrapped to the terminal's width. */
  paragraph(text: string): void {
    this.print(`${wrapLine(text, process.stdout.columns || DEFAULT_COLUMNS).join('\n')}\n`);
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

  /** Replaces the live line at the bottom of the terminal. It is cut to fit, since a wrapped line cannot be erased. */
  showStatus(status: string): void {
    this.#status = shorten(status, (process.stderr.columns || DEFAULT_COLUMNS) - 1);
    process.stderr.write(CLEAR_LINE + this.#status);
  }
}
