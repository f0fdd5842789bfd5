import type { ModelConfig } from '../config/models.js';
import type { RequestParams } from './adapters/adapter.js';

const OUTPUT_CAPS = [16_000, 8192, 4096, 2048];

export function initialParams({ temperature, effort }: ModelConfig): RequestParams {
  return {
    format: 'schema',
    temperature,
    effort,
    outputCap: OUTPUT_CAPS[0] as number,
    streamUsage: true,
    cacheMarks: true,
  };
}

/** Leaves only what every server accepts, and what the user set. */
export const PLAIN: Partial<RequestParams> = { format: 'text', streamUsage: false, cacheMarks: false };

/** The change that fixes what the server refused in a request sent with `sent`, if any is left. */
export function adjustParams(sent: RequestParams, message: string): Partial<RequestParams> | undefined {
  const lowerCap = OUTPUT_CAPS.find((cap) => cap < sent.outputCap);
  const choices: [RegExp, boolean, Partial<RequestParams>][] = [
    [/temperature/i, sent.temperature !== undefined, { temperature: undefined }],
    [/stream_options|include_usage/i, sent.streamUsage, { streamUsage: false }],
    [/cache_control/i, sent.cacheMarks, { cacheMarks: false }],
    [/effort|\breasoning\b/i, sent.effort !== undefined, { effort: undefined }],
    [
      /format|json_schema|json_object|structured output|output_config/i,
      sent.format !== 'text',
      { format: sent.format === 'schema' ? 'json' : 'text' },
    ],
    [/output_config/i, sent.effort !== undefined, { effort: undefined }],
    [/max_tokens|in the completion/i, lowerCap !== undefined, { outputCap: lowerCap }],
  ];
  return choices.find(([named, possible]) => possible && named.test(message))?.[2];
}
