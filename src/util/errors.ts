/** A failure that the user can fix. Its message names the cause and the remedy. */
export class UserError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What to tell the user about an error that ended the run. */
export function explain(error: unknown): string {
  if (error instanceof UserError) return error.message;
  return `diffpool stopped unexpectedly: ${messageOf(error)}. Run it again, and report this if it happens again.`;
}
