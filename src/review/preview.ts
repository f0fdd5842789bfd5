import { type Chunk, ChunkQueue } from '../chunking/queue.js';
import { mostDiffChars, REQUEST_OVERHEAD, targetSize } from '../chunking/sizing.js';
import { sizeOf } from '../diff/file-slice.js';
import { type ChangeDescription, PromptBuilder } from '../prompts/prompt-builder.js';
import type { ChangeSet } from './change-set.js';
import { RequestBuilder, type ReviewRequest } from './request-builder.js';

/** The review requests that a run would send if every slot were free and the model kept an even pace. */
export async function* previewRequests(
  change: ChangeSet,
  about: ChangeDescription | undefined,
  slots: number,
  maxChunkChars: number,
): AsyncGenerator<{ chunk: Chunk; request: ReviewRequest }> {
  const most = mostDiffChars(maxChunkChars);
  const queue = new ChunkQueue(change.reviewable, most);
  const prompts = new PromptBuilder(change.guidelines, change.files, about);
  const requestBuilder = new RequestBuilder(change.codebase(), prompts, change.reviewable);
  let busy: number[] = [];
  for (
    let taken = queue.take(targetSize(queue.size, slots, busy, most), most);
    taken;
    taken = queue.take(targetSize(queue.size, slots, busy, most), most)
  ) {
    yield { chunk: taken.chunk, request: await requestBuilder.build(taken.chunk, maxChunkChars) };
    const waited = busy.length < slots ? 0 : Math.min(...busy);
    busy = [
      ...busy.map((left) => left - waited).filter((left) => left > 0),
      sizeOf(taken.chunk.slices) + REQUEST_OVERHEAD,
    ];
  }
}
