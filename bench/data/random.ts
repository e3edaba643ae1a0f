// Seeded random numbers (Marsaglia's xorshift128), so that every machine generates the same files.

export class Random {
  readonly #state: Int32Array;

  constructor(seed: number) {
    this.#state = Int32Array.of(seed, 0x243f6a88, 0x13198a2e, 0x299f31d0);
    // Close seeds give close first numbers.
    for (let i = 0; i < 64; i++) this.bits();
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const state = this.#state;
    const oldest = state[0]! ^ (state[0]! << 11);
    const newest = state[3]!;
    state[0] = state[1]!;
    state[1] = state[2]!;
    state[2] = newest;
    state[3] = newest ^ (newest >>> 19) ^ oldest ^ (oldest >>> 8);
    return state[3];
  }

  /** Uniform in [0, 1). */
  fraction(): number {
    return (this.bits() >>> 0) / 2 ** 32;
  }

  /** A uniform integer in [0, limit). */
  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.below(items.length)]!;
  }

  /** Draws ranks in [0, count) by Zipf's law: rank r comes up in proportion to about 1 / (r + 1.5). */
  zipf(count: number): () => number {
    const logRange = Math.log(count + 1);
    return () => Math.floor(Math.exp(this.fraction() * logRange)) - 1;
  }
}
