// What every generated file says about the inputs and outputs.
import { type InputName, inputsSchema, RULE_DEFAULTS } from '../src/config/schema.js';

export const REQUIRED: InputName[] = ['api-keys', 'model', 'base-url'];
export const defaults: Record<string, unknown> = { ...RULE_DEFAULTS, ...inputsSchema.parse({}) };
export const describe = (name: InputName): string => inputsSchema.shape[name].description ?? '';

export const OUTPUTS = {
  status: '`complete`, `partial`, `unavailable` or `skipped`.',
  high: 'Open findings of high severity, those of earlier pushes included.',
  medium: 'Open findings of medium severity, those of earlier pushes included.',
  low: 'Open findings of low severity, those of earlier pushes included.',
  cost: "This run's cost in US dollars, or empty when a price is unknown.",
  'report-path': 'The path of `report.json` on the runner. The other formats are in the same folder.',
};
