const MB = 1024 * 1024;

/** The limits that docs/limits.md states. */
export const LIMITS = {
  changedFiles: 50_000,
  fileBytes: 16 * MB,
  diffBytes: 64 * MB,
  configBytes: 64 * 1024,
  houseRuleChars: 12_000,
  searchedFileBytes: MB,
  searchedBytes: 32 * MB,
  replyChars: MB,
  streamBytes: 64 * MB,
  findingsInReply: 200,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}
