// Runs to which GitHub passes no secrets, and which therefore have no API keys.
import type { Inputs } from '../config/schema.js';
import type { Trigger } from './trigger.js';

const REASONS = {
  fork: 'GitHub does not pass secrets to a pull request from a fork. A maintainer can review it with a manual run, or with a /diffpool review comment in the conversation',
  Dependabot: 'GitHub passes only Dependabot secrets to a Dependabot run. Add the keys as a Dependabot secret too',
};

/** Why this run has no keys, if GitHub is the cause. */
export function noSecretsReason({ withoutSecrets }: Trigger, inputs: Inputs): string | undefined {
  return withoutSecrets && !inputs['api-keys'] ? REASONS[withoutSecrets] : undefined;
}
