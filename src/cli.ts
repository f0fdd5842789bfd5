import { tmpdir } from 'node:os';
import { readInputs } from './settings/inputs.js';
import { explain } from './support/errors.js';
import { withRuntime } from './support/runtime.js';
import { readArguments } from './terminal/arguments.js';
import { bench } from './terminal/bench.js';
import { demo } from './terminal/demo.js';
import { doctor } from './terminal/doctor.js';
import { plan } from './terminal/plan.js';
import { review } from './terminal/review.js';
import { Terminal } from './terminal/terminal.js';

const COMMANDS = { review, plan, doctor, bench, demo };

export async function main(): Promise<void> {
  const terminal = new Terminal();
  try {
    const request = readArguments(process.argv.slice(2), process.env);
    if ('text' in request) return terminal.print(request.text);
    const inputs = readInputs(request.inputs, terminal.redactor);
    const options = {
      log: terminal,
      redactor: terminal.redactor,
      budgetSeconds: inputs['time-budget'],
      temp: tmpdir(),
    };
    await withRuntime(options, (runtime, scratch) =>
      COMMANDS[request.command]({ inputs, flags: request.flags, terminal, runtime, scratch, folder: process.cwd() }),
    );
  } catch (error) {
    terminal.fail(explain(error));
  }
}
