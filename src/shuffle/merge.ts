// Merges sorted cursors into one with a loser tree, in about log2(cursors) comparisons a record.
// Equal keys come out in cursor order, which keeps job output repeatable.
// Which runs to merge, and when, is decided in merge-passes.ts.
import { compareBytes, Memory } from "../base/bytes.js";
import type { KeyOrder, RecordCursor } from "./cursor.js";
import { keyGoesOn, prefixHigh, prefixLow } from "./prefix-sort.js";

/** Takes over the cursors: closing the result closes them. */
export function merge(sources: readonly RecordCursor[], order: KeyOrder | undefined): RecordCursor {
  return sources.length === 1 ? sources[0]! : new LoserTree(sources, order);
}

const SIGN = 1 << 31;
/** As `high` and `low`, this follows every key, because no real tag is 0xff. */
const EXHAUSTED = ~SIGN;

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
    } else {
      this.advance(winner);
      // Only the source that just advanced has changed, so only its path to the root is replayed.
      // Invariant: `winner` precedes every other source on its side of `node`.
      for (let node = (sources.length + winner) >> 1; node > 0; node >>= 1) {
        const rival = losers[node]!;
        const rivalHigh = high[rival]!;
        const winnerHigh = high[winner]!;
        // The outcome is a coin toss, so it selects by mask rather than by a branch.
        const swap = -(rivalHigh === winnerHigh ? +this.winsTie(rival, winner) : +(rivalHigh < winnerHigh));
        const change = (rival ^ winner) & swap;
        losers[node] = rival ^ change;
        winner ^= change;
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

  private advance(index: number): void {
    const source = this.sources[index]!;
    if (!source.next()) {
      this.high[index] = EXHAUSTED;
      this.low[index] = EXHAUSTED;
    } else if (this.order) {
      this.decoded[index] = this.order.decode(source.memory, source.keyStart, source.valueStart);
    } else {
      const { memory, keyStart, valueStart } = source;
      this.high[index] = prefixHigh(memory.view, keyStart, valueStart - keyStart) ^ SIGN;
      this.low[index] = prefixLow(memory.view, keyStart, valueStart - keyStart) ^ SIGN;
    }
  }

  /** Whether source `a` precedes source `b`, given that their `high` is the same. */
  private winsTie(a: number, b: number): boolean {
    const low = this.low[a]!;
    if (low !== this.low[b]) return low < this.low[b]!;
    let order = 0;
    if (keyGoesOn(low)) {
      const x = this.sources[a]!;
      const y = this.sources[b]!;
      order = compareBytes(x.memory, x.keyStart + 7, x.valueStart, y.memory, y.keyStart + 7, y.valueStart);
    } else if (this.order && low !== EXHAUSTED) {
      order = this.order.compare(this.decoded[a], this.decoded[b]);
    }
    return order === 0 ? a < b : order < 0;
  }

  close(): void {
    for (const source of this.sources) source.close();
  }
}
