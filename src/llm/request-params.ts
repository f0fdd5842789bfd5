// Learns which optional parameters a model's server accepts.
import { isDeepStrictEqual } from 'node:util';
import type { ModelConfig } from '../config/models.js';
import type { Key } from '../pool/key.js';
import type { Features, ModelReply, RequestParams } from './adapters/adapter.js';
import { OutputCap } from './output-cap.js';
import { ParamSearch, type Trial } from './param-search.js';
import { REFUSED_PARAMS } from './vendors/params.js';
import { quirksOf } from './vendors/requests.js';

const DROPPED: Record<keyof Features, string> = {
  format: 'the JSON schema or format',
  temperature: 'temperature',
  effort: 'reasoning-effort',
  streamUsage: 'stream_options, which asks for token counts',
  cacheControl: 'prompt cache options',
  noStore: '"store: false", which opts out of storage',
  capFields: 'max-output-tokens',
  highCap: 'a high output cap',
};

export function initialFeatures(config: ModelConfig): Features {
  const { capFields, noStore, cacheControl } = quirksOf(config);
  const { temperature, effort, api } = config;
  return {
    format: 'schema',
    temperature,
    effort,
    streamUsage: api === 'chat',
    cacheControl,
    noStore,
    capFields,
    highCap: true,
  };
}

/** The names of the features that `change` would alter. */
function changedBy(features: Features, change: Trial): (keyof Features)[] {
  return (Object.keys(change) as (keyof Features)[]).filter((name) => !isDeepStrictEqual(features[name], change[name]));
}

export class ParamNegotiator {
  readonly cap: OutputCap;
  readonly search = new ParamSearch(() => this.#listTrials());
  #features: Features;
  /** What a successful trial replaced. One more request tries it, since the rejections may have been a passing fault. */
  #replaced?: { features: Trial; retested: boolean };
  #cacheControlTried: boolean;

  constructor(
    private readonly config: ModelConfig,
    private readonly warn: (message: string) => void,
    learned?: RequestParams,
  ) {
    this.#features = learned ?? initialFeatures(config);
    this.cap = new OutputCap(config, learned?.outputCap);
    this.#cacheControlTried = this.#features.cacheControl;
  }

  next(key: Key, trial?: Trial): RequestParams {
    const features = { ...this.#features, ...(trial ?? this.#takeRetest()) };
    const outputCap = features.capFields.length ? this.cap.valueFor(key, features.highCap) : undefined;
    return { ...features, outputCap };
  }

  /** Drops the parameter that an error names. Returns false when it names none that could be dropped. */
  dropNamed(sent: RequestParams, message: string): boolean {
    // Messages cannot do without its cap, and a cap that was not sent is not the cause.
    const keepsCap = this.config.api === 'messages' || sent.outputCap === undefined;
    const change = REFUSED_PARAMS.filter(({ text }) => text.test(message))
      .map((row) => row.change(sent))
      .find((candidate) => changedBy(sent, candidate).length && !(keepsCap && candidate.capFields));
    if (!change) return false;
    // The reply to an older request must not undo a later change.
    if (changedBy(this.#features, sent).some((name) => name in change)) return true;
    this.#replaced = undefined;
    // Sending the cap under its other name loses nothing.
    if (change.capFields?.length) this.#features = { ...this.#features, ...change };
    else this.#drop(change, 'refuses');
    return true;
  }

  /** Learns from a request that the server accepted. */
  accepted(sent: RequestParams, reply: ModelReply, trial?: Trial): void {
    const names = trial ? changedBy(this.#features, trial) : [];
    if (trial && names.length) {
      const features = Object.fromEntries(names.map((name) => [name, this.#features[name]]));
      this.#replaced = { features, retested: false };
      this.#drop(trial, 'rejected requests without a reason until they left out');
    } else if (this.#replaced && !changedBy(sent, this.#replaced.features).length) {
      this.#features = { ...this.#features, ...this.#replaced.features };
      this.#replaced = undefined;
    }
    // A deployment's name can hide a model that charges for cache writes.
    if (reply.cacheWriteTokens && !this.#cacheControlTried) {
      this.#cacheControlTried = true;
      this.#features = { ...this.#features, cacheControl: true };
    }
  }

  /** What to try after a rejection without a reason: the same again, then without each feature, then without all. */
  #listTrials(): Trial[] {
    const candidates: Trial[] = [
      { cacheControl: false },
      { noStore: false },
      this.cap.isHigh ? { highCap: false } : {},
      { format: 'text' },
      { streamUsage: false },
    ];
    const singles = candidates.filter((trial) => changedBy(this.#features, trial).length);
    return [{}, ...singles, ...(singles.length > 1 ? [Object.assign({}, ...singles)] : [])];
  }

  #takeRetest(): Trial | undefined {
    if (!this.#replaced || this.#replaced.retested) return undefined;
    this.#replaced.retested = true;
    return this.#replaced.features;
  }

  #drop(change: Trial, cause: string): void {
    for (const name of changedBy(this.#features, change))
      this.warn(`${this.config.model} ${cause} ${DROPPED[name]}. This run continues without it.`);
    this.#features = { ...this.#features, ...change };
  }
}
