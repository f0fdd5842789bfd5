import { sizeOf } from '../plan/parts.js';
import { type Chunk, ChunkQueue } from '../plan/queue.js';
import { mostDiffChars, REQUEST_OVERHEAD, targetSize } from '../plan/sizing.js';
import { Composer, type Request } from './composer.js';
import { type About, Prompts } from './prompts.js';
import type { Survey } from './survey.js';

/** The review requests that a run would send if every slot were free and the model kept an even pace. */
export async function* previewRequests(
  survey: Survey,
  about: About | undefined,
  slots: number,
  maxChunkChars: number,
): AsyncGenerator<{ chunk: Chunk; request: Request }> {
  const most = mostDiffChars(maxChunkChars);
  const queue = new ChunkQueue(survey.reviewable, most);
  const prompts = new Prompts(survey.houseRules, survey.files, about);
  const composer = new Composer(survey.codebase(), prompts, survey.reviewable);
  let busy: number[] = [];
  for (
    let taken = queue.take(targetSize(queue.size, slots, busy, most), most);
    taken;
    taken = queue.take(targetSize(queue.size, slots, busy, most), most)
  ) {
    yield { chunk: taken.chunk, request: await composer.compose(taken.chunk, maxChunkChars) };
    const waited = busy.length < slots ? 0 : Math.min(...busy);
    busy = [
      ...busy.map((left) => left - waited).filter((left) => left > 0),
      sizeOf(taken.chunk.parts) + REQUEST_OVERHEAD,
    ];
  }
}
