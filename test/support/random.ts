/** Mulberry32. */
export function seeded(seed: number) {
  let state = Math.imul(seed, 0x85ebca6b);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  return Object.assign(next, {
    pick: <T>(items: readonly T[]) => items[Math.floor(next() * items.length)] as T,
    /** A log-normal factor whose mean is 1. */
    factor(sigma: number) {
      const normal = Math.sqrt(-2 * Math.log(1 - next())) * Math.sin(2 * Math.PI * next());
      return Math.exp(sigma * (normal - sigma / 2));
    },
  });
}
