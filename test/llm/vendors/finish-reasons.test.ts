import { expect, test } from 'vitest';
import { readFinishReason } from '../../../src/llm/vendors/finish-reasons.js';

test.each([
  ['STOP', 'complete'],
  ['eos_token', 'complete'],
  ['end', 'complete'],
  ['model_length', 'cut-off'],
  ['model_context_window_exceeded', 'cut-off'],
  ['content_filter', 'refused'],
  ['insufficient_system_resource', 'broken'],
  ['schema_enforcement_failed', 'broken'],
  ['network_error', 'broken'],
])('%s means %s', (reason, end) => expect(readFinishReason(reason, '{"findings": []}')).toBe(end));

test.each([
  ['```json\n{"findings": []}\n```', 'complete'],
  ['{"findings": [{"line": 1}', 'broken'],
  ['', 'broken'],
])('an unknown word after %j means %s', (text, end) => expect(readFinishReason('normal', text)).toBe(end));
