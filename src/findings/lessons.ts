// What people dismissed on earlier pull requests, and why.
import { sortBy } from '../util/collections.js';
import { similarity } from '../util/text.js';
import type { Finding } from './finding.js';

export interface Lesson {
  readonly path: string;
  readonly title: string;
  readonly reason: string;
  /** The address of the dismissal. */
  readonly url: string;
}

const MAX_SHOWN = 3;
// A title must be more alike to count when it is about another file.
const MIN_SCORE = 0.25;
const SAME_FILE_SCORE = 0.15;

/** The few lessons that concern a finding, closest first, with ids for its check to name. */
export function lessonsFor(lessons: readonly Lesson[], finding: Finding): (Lesson & { id: string })[] {
  const score = (lesson: Lesson): number =>
    similarity(lesson.title, finding.title) + (lesson.path === finding.path ? SAME_FILE_SCORE : 0);
  const related = lessons.filter((lesson) => score(lesson) >= MIN_SCORE);
  return sortBy(related, (lesson) => -score(lesson))
    .slice(0, MAX_SHOWN)
    .map((lesson, index) => ({ ...lesson, id: `p${index + 1}` }));
}
