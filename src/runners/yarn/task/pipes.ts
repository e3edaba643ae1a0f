// The child's side of Hadoop Pipes: the socket to the task's JVM, and the messages on it.
// A message is a vint opcode and its fields; wire.ts describes a field.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { ByteWriter } from "../../../base/byte-writer.js";
import { HowdahError } from "../../../base/errors.js";
import { readVint, vintSize, writeVint } from "../../../base/vint.js";
import { writeField } from "../wire.js";

export const FROM_JVM = { start: 0, conf: 1, runMap: 3, runReduce: 5, key: 6, value: 7, close: 8, auth: 10 } as const;
export const TO_JVM = { output: 51, status: 52, progress: 53, done: 54, counter: 55, increment: 56, auth: 57 } as const;

/** A cluster can choose the hash, and the challenge comes before the configuration that says which. */
const HASHES = ["sha1", "sha256", "sha384", "sha512"];

export class Pipes {
  /** The JVM counts each of these as an input record. */
  progressMessages = 0;
  private readonly incoming: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(private readonly socket: Socket) {
    this.incoming = socket[Symbol.asyncIterator]();
  }

  /** Connects to the JVM that started this process. `onLost` is called if the JVM goes away. */
  static async open(onLost: () => void): Promise<Pipes> {
    const socket = connect({
      port: Number(process.env.mapreduce_pipes_command_port),
      host: "127.0.0.1",
      noDelay: true,
    });
    await once(socket, "connect");
    const pipes = new Pipes(socket.on("error", onLost).on("end", onLost));
    await pipes.authenticate(readFileSync(process.env.hadoop_pipes_shared_secret_location!));
    return pipes;
  }

  async authenticate(secret: Buffer): Promise<void> {
    const sign = (hash: string, text: string): string => createHmac(hash, secret).update(text).digest("base64");
    await this.expect(FROM_JVM.auth);
    const digest = await this.text();
    const challenge = await this.text();
    const hash = HASHES.find((each) => sign(each, challenge) === digest);
    if (!hash) throw new HowdahError("PIPES", "The other end of the task's socket does not know the job's secret.");
    await this.send(TO_JVM.auth, sign(hash, digest));
  }

  /** The JVM's properties, unexpanded. */
  async readConf(): Promise<Map<string, string>> {
    await this.expect(FROM_JVM.start);
    await this.number();
    await this.expect(FROM_JVM.conf);
    const conf = new Map<string, string>();
    for (let left = await this.number(); left > 0; left -= 2) conf.set(await this.text(), await this.text());
    return conf;
  }

  async expect(opcode: number): Promise<void> {
    const found = await this.number();
    if (found !== opcode) throw new HowdahError("PIPES", `Hadoop sent the message ${found} where ${opcode} was due.`);
  }

  async number(): Promise<number> {
    const first = await this.bytes(1);
    return readVint(Buffer.concat([first, await this.bytes(vintSize(first[0]!) - 1)]), 0);
  }

  async field(): Promise<Buffer> {
    return this.bytes(await this.number());
  }

  /** Hands over the next `length` bytes as they arrive, without copying them. */
  async stream(length: number, take: (bytes: Buffer) => void): Promise<void> {
    if (length < 0) throw new HowdahError("PIPES", `Hadoop sent a field of ${length} bytes.`);
    for (let left = length; left > 0; ) {
      if (this.unread.length === 0) {
        const { done, value } = await this.incoming.next();
        if (done) throw new HowdahError("PIPES", "Hadoop's JVM closed the task's socket.");
        this.unread = value;
      }
      const part = this.unread.subarray(0, left);
      this.unread = this.unread.subarray(part.length);
      left -= part.length;
      take(part);
    }
  }

  /** Numbers go as vints. Resolves once the system has taken the message, so a last field of bytes is only borrowed. */
  send(opcode: number, ...fields: (number | string | Uint8Array)[]): Promise<void> {
    const last = fields.at(-1);
    const payload = last instanceof Uint8Array ? last : undefined;
    const out = new ByteWriter();
    for (const field of payload ? [opcode, ...fields.slice(0, -1), payload.length] : [opcode, ...fields]) {
      if (typeof field === "number") writeVint(out, field);
      else writeField(out, field);
    }
    if (payload) this.socket.write(out.written());
    return new Promise((resolve) => this.socket.write(payload ?? out.written(), () => resolve()));
  }

  /** Also tells the JVM that the task is alive. */
  progress(fraction: number): void {
    const message = Buffer.of(TO_JVM.progress, 0, 0, 0, 0);
    message.writeFloatBE(fraction, 1);
    this.socket.write(message);
    this.progressMessages++;
  }

  private async bytes(length: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    await this.stream(length, (part) => parts.push(part));
    return Buffer.concat(parts);
  }

  private async text(): Promise<string> {
    return (await this.field()).toString();
  }
}
