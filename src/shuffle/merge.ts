// Merges sorted cursors into one with a loser tree, in about log2(cursors) comparisons a record.
// Equal keys come out in cursor order, which keeps job output repeatable.
// Which runs to merge, and when, is decided in merge-passes.ts.
import { compareBytes, Memory } from "../base/bytes.js";
import type { KeyOrder, RecordCursor } from "./cursor.js";
import { keyGoesOn, PREFIX_BYTES, prefixHigh, prefixLow } from "./prefix-sort.js";

/** Takes over the cursors: closing the result closes them. */
export function merge(sources: readonly RecordCursor[], order: KeyOrder | undefined): RecordCursor {
  return sources.length === 1 ? sources[0]! : new LoserTree(sources, order);
}

const SIGN = 1 << 31;
/** As `high` and `low`, this follows every key, because no real tag is 0xff. */
const EXHAUSTED = ~SIGN;

/** All ones if `a < b`, else zero. Halving keeps the difference within 32 bits. */
function maskIfLess(a: number, b: number): number {
  return ((a >> 1) - (b >> 1) - (~a & b & 1)) >> 31;
}

/** Orders two keys that share a prefix, which ends with `low`. */
function compareRest(a: RecordCursor, b: RecordCursor, low: number): number {
  if (!keyGoesOn(low)) return 0;
  return compareBytes(
    a.memory,
    a.keyStart + PREFIX_BYTES,
    a.valueStart,
    b.memory,
    b.keyStart + PREFIX_BYTES,
    b.valueStart,
  );
}

class LoserTree implements RecordCursor {
  memory = new Memory(0);
  keyStart = 0;
  valueStart = 0;
  end = 0;
  /** Each source's key prefix, as in prefix-sort.ts but with the sign flipped so that it compares as signed. */
  private readonly high: Int32Array;
  private readonly low: Int32Array;
  private readonly decoded: unknown[] = [];
  /** Source `i` is the leaf `sources.length + i`, and node `n` has the children `2n` and `2n + 1`. */
  private readonly losers: Int32Array;
  private winner = -1;

  constructor(
    private readonly sources: readonly RecordCursor[],
    private readonly order: KeyOrder | undefined,
  ) {
    this.high = new Int32Array(sources.length);
    this.low = new Int32Array(sources.length);
    this.losers = new Int32Array(sources.length);
  }

  next(): boolean {
    const { sources, high, losers } = this;
    let winner = this.winner;
    if (winner < 0) {
      if (sources.length === 0) return false;
      winner = this.play(1);
    } else if (!this.advance(winner)) {
      // Only the source that just advanced has changed, so only its path to the root is replayed.
      // Invariant: `winner` precedes every other source on its side of `node`.
      let winnerHigh = high[winner]!;
      for (let node = (sources.length + winner) >> 1; node > 0; node >>= 1) {
        const rival = losers[node]!;
        const rivalHigh = high[rival]!;
        // The outcome is a coin toss, so it selects by mask rather than by a branch.
        let swap = maskIfLess(rivalHigh, winnerHigh);
        if (rivalHigh === winnerHigh) swap = this.winsTie(rival, winner) ? -1 : 0;
        const change = (rival ^ winner) & swap;
        losers[node] = rival ^ change;
        winner ^= change;
        winnerHigh ^= (rivalHigh ^ winnerHigh) & swap;
      }
    }
    this.winner = winner;
    if (this.low[winner] === EXHAUSTED) return false;
    const source = sources[winner]!;
    this.memory = source.memory;
    this.keyStart = source.keyStart;
    this.valueStart = source.valueStart;
    this.end = source.end;
    return true;
  }

  /** Plays the first round below `node`, and returns its winner. */
  private play(node: number): number {
    const leaf = node - this.sources.length;
    if (leaf >= 0) {
      this.advance(leaf);
      return leaf;
    }
    const a = this.play(2 * node);
    const b = this.play(2 * node + 1);
    const aWins = this.high[a] === this.high[b] ? this.winsTie(a, b) : this.high[a]! < this.high[b]!;
    this.losers[node] = aWins ? b : a;
    return aWins ? a : b;
  }

  /** True if the source repeats the key that was last handed out, which leaves it the winner. */
  private advance(index: number): boolean {
    const source = this.sources[index]!;
    if (!source.next()) {
      this.high[index] = EXHAUSTED;
      this.low[index] = EXHAUSTED;
      return false;
    }
    const { memory, keyStart, valueStart } = source;
    if (this.order) {
      this.decoded[index] = this.order.decode(memory, keyStart, valueStart);
      return false;
    }
    const high = prefixHigh(memory.view, keyStart, valueStart - keyStart) ^ SIGN;
    const low = prefixLow(memory.view, keyStart, valueStart - keyStart) ^ SIGN;
    const samePrefix = ((high ^ this.high[index]!) | (low ^ this.low[index]!)) === 0;
    this.high[index] = high;
    this.low[index] = low;
    return samePrefix && this.winner >= 0 && compareRest(this, source, low) === 0;
  }

  /** Whether source `a` precedes source `b`, given that their `high` is the same. */
  private winsTie(a: number, b: number): boolean {
    const low = this.low[a]!;
    if (low !== this.low[b]) return low < this.low[b]!;
    const order =
      this.order && low !== EXHAUSTED
        ? this.order.compare(this.decoded[a], this.decoded[b])
        : compareRest(this.sources[a]!, this.sources[b]!, low);
    return order === 0 ? a < b : order < 0;
  }

  close(): void {
    for (const source of this.sources) source.close();
  }
}
