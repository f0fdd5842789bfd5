import { type ModelConfig, readModels } from '../config/models.js';
import type { Inputs } from '../config/schema.js';
import { UserError } from '../util/errors.js';

/** Like `readModels`, but the error for missing keys names the environment variable. */
export function requireModels(inputs: Inputs): ModelConfig[] {
  if (!inputs['api-keys'])
    throw new UserError(
      'DIFFPOOL_API_KEYS is empty. Set it to one or more keys, or to "none" for a server without keys.',
    );
  return readModels(inputs);
}
