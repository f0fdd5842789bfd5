// The JSON schemas of replies. Models write fields in order, so each judgement comes after its grounds.
import type { Prompt } from '../llm/adapters/adapter.js';
import { SEVERITIES } from '../util/severity.js';

type Schema = Prompt['schema'];

const STRING = { type: 'string' };
const STRINGS = { type: 'array', items: STRING };
const OPTIONAL_STRING = { anyOf: [STRING, { type: 'null' }] };

const oneOf = (words: readonly string[]): object => ({ type: 'string', enum: words });

function strictObject(properties: Record<string, object>): object {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/** The last round's schema has no "need", so that a model which is held to it must answer. */
function replySchema(name: string, properties: Record<string, object>): (mayAsk: boolean) => Schema {
  return (mayAsk) => ({ name, schema: strictObject(mayAsk ? { ...properties, need: STRINGS } : properties) });
}

const FINDING = strictObject({
  path: STRING,
  line: { type: 'integer' },
  quote: STRING,
  title: STRING,
  body: STRING,
  severity: oneOf(SEVERITIES),
  evidence: STRINGS,
  suggestion: OPTIONAL_STRING,
});

export const reviewSchema = replySchema('review', { findings: { type: 'array', items: FINDING } });

export const checkSchema = replySchema('check', {
  reason: STRING,
  verdict: oneOf(['confirmed', 'rejected', 'unsure']),
  severity: oneOf(SEVERITIES),
  duplicate_of: OPTIONAL_STRING,
});

export const STANCES = ['keep', 'withdraw', 'none'] as const;

export const stanceSchema = replySchema('reply', { message: STRING, stance: oneOf(STANCES) });
