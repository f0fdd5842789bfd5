const MB = 1024 * 1024;

/** The limits that docs/limits.md states. */
export const LIMITS = {
  changedFiles: 50_000,
  fileBytes: 16 * MB,
  fileLines: 500_000,
  diffBytes: 64 * MB,
  diffLines: 1_000_000,
  globChars: 1000,
  globAlternatives: 256,
  configBytes: 64 * 1024,
  houseRuleChars: 12_000,
  ruleImports: 20,
  ruleImportDepth: 5,
  searchedFileBytes: MB,
  replyChars: MB,
  streamBytes: 64 * MB,
  findingsInReply: 200,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / MB)} MB`;
}
