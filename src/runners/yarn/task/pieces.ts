// How sorted runs cross Hadoop's shuffle: as large pieces of their files, which the JVM never looks into.
//
// A piece's key is four big-endian 32-bit numbers: [input order][run][sequence][the run's largest block]. Hadoop sorts
// keys as bytes, so a reducer gets each run's pieces together and in sequence, and the runs in input order.
// The first map also sends each reducer an empty key, because a reducer that gets none cannot report to its JVM.
import { open } from "node:fs/promises";
import { MB } from "../../../base/display.js";
import { FileSink } from "../../../fs/disk.js";
import type { Run, Segment } from "../../../shuffle/run.js";
import { FROM_JVM, type Pipes, TO_JVM } from "./pipes.js";

const PIECE_BYTES = MB;
const KEY_BYTES = 16;
/** The part of a key that names the run. */
const RUN_BYTES = 8;
const NOTHING = Buffer.alloc(0);

/** What went through the JVM, which counts each piece as a record. */
export interface Traffic {
  pieces: number;
  bytes: number;
}

export interface Outgoing {
  readonly inputOrder: number;
  readonly reduces: number;
  readonly runs: readonly Run[];
}

export async function sendRuns(
  pipes: Pipes,
  { inputOrder, reduces, runs }: Outgoing,
  onPiece: () => void,
): Promise<Traffic> {
  const traffic = { pieces: 0, bytes: 0 };
  async function send(partition: number, key: Buffer, piece: Buffer): Promise<void> {
    await pipes.send(TO_JVM.output, partition, key, piece);
    traffic.pieces++;
    traffic.bytes += key.length + piece.length;
    onPiece();
  }
  if (inputOrder === 0)
    for (let partition = 0; partition < reduces; partition++) await send(partition, NOTHING, NOTHING);

  const buffer = Buffer.allocUnsafeSlow(PIECE_BYTES);
  for (const [number, { path, bounds, largestBlock }] of runs.entries()) {
    const file = await open(path);
    for (let partition = 0; partition < reduces; partition++) {
      const end = bounds[partition + 1]!;
      for (let at = bounds[partition]!, sequence = 0; at < end; sequence++) {
        const { bytesRead } = await file.read(buffer, 0, Math.min(PIECE_BYTES, end - at), at);
        if (bytesRead === 0) throw new Error(`${path} ends at byte ${at}, before its last block.`);
        await send(partition, keyOf(inputOrder, number, sequence, largestBlock), buffer.subarray(0, bytesRead));
        at += bytesRead;
      }
    }
    await file.close();
  }
  return traffic;
}

function keyOf(...numbers: number[]): Buffer {
  const key = Buffer.alloc(KEY_BYTES);
  for (const [index, number] of numbers.entries()) key.writeUInt32BE(number, 4 * index);
  return key;
}

/** Joins all the pieces of a partition in the file `path`. Every key is different, so each has one value. */
export async function receiveRuns(pipes: Pipes, path: string): Promise<{ segments: Segment[]; traffic: Traffic }> {
  const file = new FileSink(path);
  const segments: (Segment & { end: number })[] = [];
  let pieces = 0;
  for (let last: Buffer = NOTHING; (await pipes.number()) !== FROM_JVM.close; pieces++) {
    const key = await pipes.field();
    await pipes.expect(FROM_JVM.value);
    const start = file.length;
    await pipes.stream(await pipes.number(), (bytes) => file.write(bytes));
    if (key.length === 0) continue;
    if (key.subarray(0, RUN_BYTES).equals(last.subarray(0, RUN_BYTES))) segments.at(-1)!.end = file.length;
    else segments.push({ path, start, end: file.length, marks: [], largestBlock: key.readUInt32BE(KEY_BYTES - 4) });
    last = key;
  }
  file.close();
  return { segments, traffic: { pieces, bytes: file.length } };
}
