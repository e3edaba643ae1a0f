// One thread's piece of a file that several threads write, each a range of keys.
// Pieces are appended in turn. Until its turn a piece waits in memory, and what does not fit, in a scratch file.
import { closeSync, mkdirSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ByteWriter } from "../base/byte-writer.js";
import type { ByteSink } from "../base/bytes.js";
import { MB } from "../base/display.js";
import { HowdahError } from "../base/errors.js";
import { jobProperties } from "../conf/properties/job.js";
import { FileSink } from "../fs/disk.js";
import { SortBuffer } from "../shuffle/sort-buffer.js";
import type { Attempt } from "./attempt.js";
import { keep, takeKept } from "./kept-memory.js";
import type { Piece } from "./work.js";

const BEAT_MS = 50;
let scratchFiles = 0;

export class PieceSink implements ByteSink {
  length = 0;
  /** Open once it is this piece's turn. */
  private whole: FileSink | undefined;
  private overflow: FileSink | undefined;
  /** The maps have no more use for their sort buffer, and its pages are warm. */
  private readonly lender: SortBuffer;
  private readonly held: ByteWriter;
  private readonly limit: number;

  constructor(
    private readonly path: string,
    private readonly piece: Piece,
    private readonly attempt: Attempt,
  ) {
    // The other half is left to the blocks of the runs that are being merged.
    this.limit = (attempt.job.conf.read(jobProperties.sortMegabytes) * MB) / 2;
    this.lender = takeKept("sortBuffer") ?? new SortBuffer(this.limit);
    this.held = this.lender.out;
    this.held.length = 0;
  }

  write(bytes: Uint8Array): void {
    this.length += bytes.length;
    if (!this.whole && Atomics.load(this.piece.turn, 0) === this.piece.index) this.takeTurn();
    if (this.whole) {
      this.whole.write(bytes);
      return;
    }
    if (this.held.length + bytes.length > Math.min(this.limit, this.lender.capacity)) this.spill();
    this.held.bytes(bytes);
  }

  /** Waits for the pieces before this one, which are all running or done. */
  close(): void {
    const { turn, index } = this.piece;
    for (let now = Atomics.load(turn, 0); now !== index; now = Atomics.load(turn, 0)) {
      Atomics.wait(turn, 0, now, BEAT_MS);
      this.attempt.pulse.beat();
    }
    if (!this.whole) this.takeTurn();
    this.release();
    keep("sortBuffer", this.lender);
  }

  release(): void {
    this.whole?.close();
    this.overflow?.close();
  }

  private spill(): void {
    const folder = this.attempt.spec.scratchFolder;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.overflow ??= new FileSink(join(folder, `piece-${scratchFiles++}`));
    this.overflow.write(this.held.written());
    this.held.length = 0;
  }

  private takeTurn(): void {
    this.whole = new FileSink(this.path, "a");
    if (this.overflow) this.moveOverflow(this.overflow, this.whole);
    this.whole.write(this.held.written());
  }

  private moveOverflow(overflow: FileSink, whole: FileSink): void {
    const chunk = Buffer.allocUnsafeSlow(MB);
    const file = openSync(overflow.path, "r");
    try {
      for (let count = readSync(file, chunk); count > 0; count = readSync(file, chunk)) {
        whole.write(chunk.subarray(0, count));
        this.attempt.pulse.beat();
      }
    } finally {
      closeSync(file);
    }
    if (whole.length !== overflow.length) {
      throw new HowdahError("DAMAGED_SPILL", `The scratch file ${overflow.path} was cut short. Run the job again.`);
    }
    overflow.close();
    rmSync(overflow.path);
  }
}
