// How an attempt is doing, in shared memory: the task's thread blocks, so it cannot send messages.

const FRACTION = 0;
const BEATS = 1;
const SPLIT = 2;
const OFFSET = 3;

export class Pulse {
  private readonly cells: Float64Array;

  constructor(readonly shared = new SharedArrayBuffer(4 * Float64Array.BYTES_PER_ELEMENT)) {
    this.cells = new Float64Array(shared);
  }

  reset(): void {
    this.cells.fill(0);
    this.cells[OFFSET] = -1;
  }

  /** How much of the work is done, from 0 to 1. */
  get fraction(): number {
    return this.cells[FRACTION]!;
  }

  set fraction(fraction: number) {
    this.cells[FRACTION] = Math.min(fraction, 1);
  }

  /** Grows for as long as the attempt is at work. */
  get beats(): number {
    return this.cells[BEATS]!;
  }

  beat(): void {
    this.cells[BEATS]!++;
  }

  /** The record that the mapper is on: its split's index and its offset, or -1 if there is none. */
  get place(): { split: number; offset: number } {
    return { split: this.cells[SPLIT]!, offset: this.cells[OFFSET]! };
  }

  atSplit(index: number): void {
    this.cells[SPLIT] = index;
  }

  atRecord(offset: number): void {
    this.cells[OFFSET] = offset;
    this.cells[BEATS]!++;
  }
}
