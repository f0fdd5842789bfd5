import { tmpdir } from 'node:os';
import { readArguments } from './cli/arguments.js';
import { bench } from './cli/bench.js';
import { demo } from './cli/demo.js';
import { doctor } from './cli/doctor.js';
import { plan } from './cli/plan.js';
import { review } from './cli/review.js';
import { stats } from './cli/stats.js';
import { Terminal } from './cli/terminal.js';
import { readInputs } from './config/inputs.js';
import { explain } from './util/errors.js';
import { withRuntime } from './util/runtime.js';

const COMMANDS = { review, plan, doctor, bench, demo };

export async function main(): Promise<void> {
  const terminal = new Terminal();
  try {
    const args = readArguments(process.argv.slice(2), process.env);
    if ('text' in args) return terminal.print(args.text);
    const { command, flags } = args;
    // It needs no settings, so a wrong DIFFPOOL_ variable must not stop it.
    if (command === 'stats') return stats(args.folder ?? '.', flags.format, terminal);
    const inputs = readInputs(args.inputs, terminal.redactor);
    const options = {
      log: terminal,
      redactor: terminal.redactor,
      budgetSeconds: inputs['time-budget'],
      temp: tmpdir(),
    };
    await withRuntime(options, (runtime, scratch) =>
      COMMANDS[command]({ inputs, flags, terminal, runtime, scratch, folder: process.cwd() }),
    );
  } catch (error) {
    terminal.fail(explain(error));
  }
}
