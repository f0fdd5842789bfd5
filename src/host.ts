import type { Lesson } from './findings/lessons.js';

import type { CommitRange } from './git/repository.js';
import type { History } from './history/history.js';
import type { ChangeDescription } from './prompts/prompt-builder.js';
import type { RunResult } from './report/run-result.js';
import type { ProgressListener } from './review/coverage.js';

/** The commits to review, and what their author says about them. */
export interface ReviewTarget {
  readonly range: CommitRange;
  readonly description?: ChangeDescription;
  /** It never rejects. Only checks wait for it. */
  readonly lessons?: Promise<readonly Lesson[]>;
}

/** Where a run gets its change from and sends its result to: GitHub or a terminal. */
export interface Host {
  open(): Promise<ReviewTarget>;
  /** Called before the review and again after it. */
  readHistory(): Promise<History>;
  /** Whether open findings made the latest complete review of this commit fail. */
  wasBlocked?(): Promise<boolean>;
  /** Called when there is work for the model. */
  onReviewStart?(): void;
  readonly onProgress: ProgressListener;
  /** Also sets the exit code. */
  publish(result: RunResult): Promise<void>;
}
