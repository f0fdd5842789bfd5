import { type Candidate, readCandidates } from '../settings/candidates.js';
import type { Inputs } from '../settings/schema.js';
import { UserError } from '../support/errors.js';

/** As for the action, but a missing pool is named by its variable. */
export function candidatesFor(inputs: Inputs): Candidate[] {
  if (!inputs['api-keys'])
    throw new UserError(
      'DIFFPOOL_API_KEYS is empty. Set it to one or more keys, or to "none" for a server without keys.',
    );
  return readCandidates(inputs);
}
