// Works out what GitHub would do with a workflow for an event, using GitHub's own expression library.
import { data, Evaluator, Lexer, Parser } from '@actions/expressions';
import { parse } from 'yaml';
import { read } from './manual.js';

function evaluate(source, contexts) {
  const expression = new Parser(new Lexer(source).lex().tokens, Object.keys(contexts), []).parse();
  return new Evaluator(expression, JSON.parse(JSON.stringify(contexts), data.reviver)).evaluate().coerceString();
}

const interpolate = (text, contexts) =>
  String(text).replace(/\$\{\{(.*?)\}\}/gs, (_, source) => evaluate(source, contexts));

const passes = (job, contexts) => evaluate(`!!(${job.if ?? true})`, contexts) === 'true';

/** The job that an event starts, or undefined if the workflow does not listen for the event. */
export function jobFor(workflow, { name, payload, runId = 5000 }, vars = {}) {
  const trigger = workflow.on[name];
  if (trigger === undefined || (trigger?.types && !trigger.types.includes(payload.action))) return undefined;
  const github = { event_name: name, event: payload, run_id: runId, repository: 'acme/shop' };
  let contexts = { github, inputs: payload.inputs ?? {}, vars: { DIFFPOOL_MODEL: 'm', ...vars } };
  let job = workflow.jobs.review;
  if (job.uses && passes(job, contexts)) {
    const called = parse(read(/\.github\/workflows\/[\w.-]+/.exec(job.uses)[0]));
    const defaults = Object.entries(called.on.workflow_call.inputs).map(([input, spec]) => [input, spec.default]);
    const given = Object.entries(job.with).map(([input, value]) => [input, interpolate(value, contexts)]);
    contexts = { ...contexts, inputs: Object.fromEntries([...defaults, ...given]) };
    job = called.jobs.review;
  }
  const concurrency = job.concurrency ?? workflow.concurrency ?? {};
  return {
    runs: passes(job, contexts),
    name: interpolate(job.name ?? 'review', contexts),
    group: interpolate(concurrency.group, contexts),
    cancels: interpolate(concurrency['cancel-in-progress'], contexts) === 'true',
  };
}
