// Whatever arrives on a task's socket is read or refused, without a hang and without memory for bytes that never came.
import { createHmac } from "node:crypto";
import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ByteWriter } from "../../../base/byte-writer.js";
import { writeVint } from "../../../base/vint.js";
import { writeField } from "../wire.js";
import { FROM_JVM, Pipes } from "./pipes.js";

const secret = Buffer.from("secret");
const digest = createHmac("sha1", secret).update("challenge").digest("base64");
const { auth, start, conf, runMap } = FROM_JVM;
const opening = [auth, digest, "challenge", start, 0, conf, 4, "a", "1", "b", "é".repeat(200), runMap, "split"];

function encode(fields: (string | number)[]) {
  const out = new ByteWriter();
  for (const field of fields) {
    if (typeof field === "number") writeVint(out, field);
    else writeField(out, field);
  }
  return out.written();
}

async function read(bytes: Buffer, chunkSize: number) {
  const socket = new Duplex({ readableObjectMode: true, read() {}, write: (_bytes, _encoding, done) => done() });
  for (let at = 0; at < bytes.length; at += chunkSize) socket.push(bytes.subarray(at, at + chunkSize));
  socket.push(null);
  const pipes = new Pipes(socket as Socket);
  await pipes.authenticate(secret);
  const properties = Object.fromEntries(await pipes.readConf());
  await pipes.expect(runMap);
  return { properties, split: String(await pipes.field()) };
}

test.each([1, 7, 1000])("messages arrive whole in chunks of %i bytes", async (chunkSize) => {
  expect(await read(encode(opening), chunkSize)).toEqual({
    properties: { a: "1", b: "é".repeat(200) },
    split: "split",
  });
});

test("a conversation that stops anywhere is an error", async () => {
  const bytes = encode(opening);
  for (let end = 0; end < bytes.length; end++) {
    await expect(read(bytes.subarray(0, end), 64)).rejects.toMatchObject({ code: "PIPES" });
  }
});

test.each([-1, 2 ** 31, 2 ** 53 - 1])("a field of %i bytes is an error", async (length) => {
  await expect(read(encode(opening.with(-1, length)), 64)).rejects.toMatchObject({ code: "PIPES" });
});

test("mutated messages are read or refused, nothing else", async () => {
  const field = fc.tuple(fc.nat(opening.length - 1), fc.oneof(fc.maxSafeInteger(), fc.nat(10), fc.string()));
  const byte = fc.tuple(fc.nat(80), fc.nat(255));
  await fc.assert(
    fc.asyncProperty(fc.array(field, { maxLength: 2 }), fc.array(byte, { maxLength: 2 }), async (fields, changes) => {
      const bytes = encode(fields.reduce((all, [at, value]) => all.with(at, value), opening));
      for (const [at, value] of changes) bytes[at] = value;
      await read(bytes, 64).catch((error) => expect(error).toMatchObject({ code: "PIPES" }));
    }),
    { numRuns: 1000 },
  );
});
