import type { Account, ProviderOptions } from '../test/support/provider.js';
import { httpError } from '../test/support/provider.js';

export interface Load {
  files: number;
  lines: number;
  /** How many requests the provider serves at once. */
  slots: number;
  provider: ProviderOptions;
  /** How long each request thinks before its first byte, and the share of chunks that need a second request. */
  asking?: { thinkMs: number; share: number };
}

export const LATENCY = { firstByteMs: 500, perLineMs: 6, sigma: 0.15 };

export function accounts(...all: Account[]): Record<string, Account> {
  return Object.fromEntries(all.map((account, index) => [`sk-bench-key-${index}`, account]));
}

const each = (amount: number, concurrency: number): Account[] =>
  Array.from({ length: amount }, () => ({ concurrency }));

const ASKING = { thinkMs: 3000, share: 0.8 };

/** A model that thinks before every reply, and asks for a file once in four of five reviews. */
function askingModel(): ProviderOptions['override'] {
  let reviews = 0;
  return ({ isCheck, text, body }) => {
    const isFirstRound = !isCheck && (body.messages as unknown[]).length === 2;
    const asks = isFirstRound && text.includes('## Changes under review') && reviews++ % 5 < 5 * ASKING.share;
    const need = [/^### (\S+)/m.exec(text)?.[1], 'Basket'];
    // A reply that only asks is short, so it takes no time for each line.
    return { lateMs: ASKING.thinkMs, ...(asks && { reply: { findings: [], need }, skipsLines: true }) };
  };
}

export const LOADS: Record<string, () => Load> = {
  small: () => ({ files: 8, lines: 400, slots: 16, provider: { accounts: accounts(...each(2, 8)) } }),
  medium: () => ({ files: 50, lines: 4000, slots: 24, provider: { accounts: accounts(...each(3, 8)) } }),
  large: () => ({ files: 280, lines: 34_000, slots: 32, provider: { accounts: accounts(...each(4, 8)) } }),
  'two a key': () => ({ files: 70, lines: 10_000, slots: 6, provider: { accounts: accounts(...each(3, 2)) } }),
  'uneven keys': () => ({
    files: 120,
    lines: 15_000,
    slots: 11,
    provider: {
      accounts: accounts({ concurrency: 1 }, {}, { concurrency: 3 }, { concurrency: 7 }),
      override: ({ key }) => key.endsWith('1') && httpError(401, 'Revoked'),
    },
  }),
  'one account': () => ({
    files: 70,
    lines: 10_000,
    slots: 6,
    provider: { accounts: accounts(...Array(4).fill({ concurrency: 6, organization: 'org-one' })) },
  }),
  stragglers: () => ({
    files: 180,
    lines: 22_000,
    slots: 24,
    provider: { accounts: accounts(...each(3, 8)), override: ({ index }) => index % 14 === 5 && { lateMs: 30_000 } },
  }),
  'thinks and asks': () => ({
    files: 160,
    lines: 20_000,
    slots: 8,
    provider: { accounts: accounts(...each(1, 8)), override: askingModel() },
    asking: ASKING,
  }),
};

/** The bare added lines, in the fewest 40,000-character requests that keep every slot busy to the end. */
export function floorSeconds(patches: readonly string[], slots: number, asking?: Load['asking']): number {
  const patch = patches.join('\n');
  const requests = Math.max(
    slots,
    patches.reduce((total, one) => total + Math.ceil(one.length / 40_000), 0),
  );
  const lines = patch.match(/^\+(?!\+\+).{20}/gm)?.length ?? 0;
  const { thinkMs = 0, share = 0 } = asking ?? {};
  return (requests * (1 + share) * (LATENCY.firstByteMs + thinkMs) + lines * LATENCY.perLineMs) / slots / 1000;
}
