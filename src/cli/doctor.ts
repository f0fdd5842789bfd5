import pLimit from 'p-limit';
import { type FailureKind, type LlmFailure, quoteProvider } from '../llm/failures.js';
import { Key } from '../pool/key.js';
import { RedisStore } from '../pool/redis-store.js';
import { cached, groupBy } from '../util/collections.js';
import { count } from '../util/text.js';
import { requireModels } from './models.js';
import { probe, probePrompt } from './probe.js';
import type { CommandContext } from './terminal.js';

const AT_ONCE = 4;
const PROBE_CHARS = 200;

const REMEDIES: Partial<Record<FailureKind, string>> = {
  key: 'Replace the key, or check its billing.',
  forbidden: "Check the key's permissions.",
  'rate-limit': 'A review would wait for it. If this persists, check the quota.',
  'too-large': 'Even a tiny request does not fit. Use a larger context window or token limit.',
  'cut-off': 'Raise max-output-tokens, lower reasoning-effort, or choose another model.',
  blocked: 'Check base-url, headers and any proxy.',
  unreadable: 'Choose a model that can answer in JSON.',
  timeout: 'Raise that timeout.',
  outage: 'Try again later, and consider fallbacks.',
};

/** A review would wait and try again, which takes too long for a test. */
function stopsAt({ kind, waitMs }: LlmFailure): boolean {
  return kind === 'rate-limit' || kind === 'timeout' || Boolean(waitMs);
}

function verdictOf(failure: LlmFailure | undefined): string {
  if (!failure) return 'ok';
  return failure.kind === 'rate-limit' ? 'busy' : 'FAILED';
}

/** Sends one small request for each key and model, and retries it as a review would. */
export async function doctor({ inputs, terminal, runtime }: CommandContext): Promise<void> {
  const keys = new Map<string, Key>();
  const pairs = requireModels(inputs).flatMap((config) =>
    config.keys.map((secret) => ({
      config,
      key: cached(keys, `${new URL(config.baseUrl).origin} ${secret}`, () => new Key(secret, keys.size + 1)),
    })),
  );
  const results = await pLimit(AT_ONCE).map(pairs, async (pair) => ({
    ...pair,
    ...(await probe(
      { config: pair.config, key: pair.key.secret, prompt: probePrompt(PROBE_CHARS), stopsAt },
      inputs,
      runtime,
    )),
  }));
  const rows = results.map(({ config, key, failure, ms, warnings }) => [
    config.model,
    new URL(config.baseUrl).host,
    key.label,
    verdictOf(failure),
    Math.round(ms),
    failure
      ? `${failure.reason}. ${REMEDIES[failure.kind] ?? ''} ${quoteProvider(failure, runtime.redactor)}`
      : warnings.join(' '),
  ]);
  terminal.table([['Model', 'Endpoint', 'Key', 'Result', 'ms', ''], ...rows]);

  for (const [account, sharing] of groupBy(results, (result) => result.account)) {
    const labels = [...new Set(sharing.map(({ key }) => key.label))];
    if (account && labels.length > 1)
      terminal.warn(
        `Keys ${labels.join(', ')} belong to one account and share its limits, so together they carry no more than one.`,
      );
  }
  if (inputs['pool-url']) {
    const store = new RedisStore(inputs['pool-url'], 'doctor', runtime.clock, {
      info: () => {},
      warn: (message) => terminal.fail(message),
    });
    await store.update(() => {});
    if (store.leaseMs) terminal.print('The store at pool-url works.\n');
    store.close();
  }
  const failed = results.filter(({ failure }) => failure && failure.kind !== 'rate-limit').length;
  if (failed) terminal.fail(`${failed} of ${count(results.length, 'test')} failed.`);
}
