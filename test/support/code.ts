// Generated source. The simulated model reports every line that `defectLine` makes, and nothing else.
import { seeded } from './random.js';

export const defectLine = (name: string, severity = 'high') => `sum = unchecked(sum, '${severity}', '${name}');`;
export const titleOf = (name: string) => `Unchecked ${name}`;

/** A function of `steps` distinct statements, with `extra` lines in the middle. */
export function functionSource(name: string, steps = 6, extra: string[] = []) {
  const body = Array.from(
    { length: steps },
    (_, step) => `sum += basket.items[${step}].weight * factors.${name}_${step};`,
  );
  body.splice(steps >> 1, 0, ...extra);
  const lines = ['let sum = 0;', ...body, 'return sum;'].map((line) => `  ${line}\n`);
  return `export function ${name}(basket: Basket): number {\n${lines.join('')}}\n\n`;
}

/** One file for each name, with one defect of that name. */
export function defectiveFiles(...names: string[]) {
  return Object.fromEntries(names.map((name) => [`${name}.ts`, functionSource(name, 4, [defectLine(name)])]));
}

/** A change of about `lines` statements, spread unevenly over `files` files. Three of them get a defect. */
export function change(files: number, lines: number, seed = 1) {
  const random = seeded(seed);
  const base: Record<string, string> = {};
  const head: Record<string, string> = {};
  const defects: string[] = [];
  const weights = Array.from({ length: files }, () => random.factor(0.9));
  const total = weights.reduce((a, b) => a + b);
  for (const [index, weight] of weights.entries()) {
    const name = `s${seed}f${index}`;
    const size = Math.max(2, Math.round((weight * lines) / total));
    const added = Array.from({ length: Math.ceil(size / 20) }, (_, part) =>
      functionSource(`${name}p${part}`, Math.min(20, size - 20 * part)),
    );
    if ([0, files >> 1, files - 1].includes(index)) {
      defects.push(name);
      added.push(functionSource(`${name}Flawed`, 4, [defectLine(name)]));
    }
    const path = `src/part${Math.floor(index / 6)}/${name}.ts`;
    base[path] = functionSource(`${name}Old`);
    head[path] = base[path] + added.join('');
  }
  return { base, head, defects };
}
