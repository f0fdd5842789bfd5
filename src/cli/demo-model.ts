// The local server that stands in for a model when "diffpool demo" has no key.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Log } from '../util/log.js';
import { SCRIPTED_FINDINGS, SCRIPTED_LOOKUP } from './sample.js';

export async function startScriptedModel(log: Log): Promise<Server> {
  const server = createServer(async (request, response) => {
    const content = JSON.stringify(answer(await text(request), log));
    const chunk = { choices: [{ delta: { content }, finish_reason: 'stop' }] };
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** Asks for a definition that the diff does not show, reports its findings once it has seen it, and confirms each. */
function answer(prompt: string, log: Log): object {
  if (prompt.includes('verdict')) return { verdict: 'confirmed', reason: 'Scripted.' };
  const { name, path, definition } = SCRIPTED_LOOKUP;
  if (!prompt.includes(definition)) {
    log.info(`The model asks for ${name}, which the diff calls but does not show.`);
    return { findings: [], need: [name] };
  }
  log.info(`A follow-up request shows it the definition in ${path}.`);
  return { findings: SCRIPTED_FINDINGS.filter(({ quote }) => prompt.includes(quote)) };
}
