// Faults that real daemons will not produce on demand, played by a server on loopback.
// Everything else about WebHDFS is tested against Hadoop itself, in test/cluster.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../../test/support/files.js";
import { tokenFileWith } from "../../../test/support/tokens.js";
import { Configuration } from "../../conf/configuration.js";
import { tokensOfThisProcess } from "../http/tokens.js";
import { webHdfsFor } from "./webhdfs.js";

/** As Hadoop 3.4.2 encodes a token for ha-hdfs:ns1. */
const TOKEN = "AwECAwL7_xVIREZTX0RFTEVHQVRJT05fVE9LRU4LaGEtaGRmczpuczE";
const CONTENT = "0123456789";

const status = (fields = {}) => ({ FileStatus: { type: "FILE", fileId: 1, length: CONTENT.length, ...fields } });
const fault = (exception: string, message = "") => ({ RemoteException: { exception, message } });

/** A NameNode that redirects to itself as DataNode. `handlers` are by operation, and "data" for the DataNode. */
async function fakeHdfs(handlers: Record<string, (response: any, query: any, request: any) => any>, properties = {}) {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, `http://${request.headers.host}`);
    const query = Object.fromEntries(url.searchParams);
    const handler = handlers[url.pathname === "/data" ? "data" : query.op!];
    const fallback = query.op === "GETFILESTATUS" ? status() : { Location: `${url.origin}/data${url.search}` };
    const json = handler ? await handler(response, query, request) : fallback;
    if (json?.constructor === Object) response.writeHead(json.RemoteException ? 403 : 200).end(JSON.stringify(json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  const address = `127.0.0.1:${(server.address() as any).port}`;
  const conf = Configuration.fromSnapshot({
    "dfs.nameservices": "ns1,ns2",
    "dfs.ha.namenodes.ns1": "a",
    "dfs.ha.namenodes.ns2": "a",
    "dfs.namenode.http-address.ns1.a": address,
    "dfs.namenode.http-address.ns2.a": address,
    ...properties,
  });
  return { fs: await webHdfsFor(path, conf), conf, stop };
}

const path = "hdfs://ns1/file";

function useTokenFile(bytes: Uint8Array) {
  vi.stubEnv("HADOOP_TOKEN_FILE_LOCATION", `${folderWith({ tokens: bytes })}/tokens`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Promises the rest of the range, sends `count` bytes of it, and hangs up. */
function breakAfter(count: number, response: any, { offset, length = CONTENT.length }: any) {
  const rest = CONTENT.slice(Number(offset), Number(offset) + Number(length));
  response.writeHead(200, { "Content-Length": rest.length });
  if (count >= rest.length) response.end(rest);
  else response.write(rest.slice(0, count), () => response.socket.end());
}

test("a read gives each byte once, wherever the connection breaks", async () => {
  let step = 1;
  const { fs } = await fakeHdfs({ data: (response, query) => breakAfter(step, response, query) });
  const check = fc.asyncProperty(fc.integer({ min: 2, max: 9 }), fc.nat(9), fc.nat(12), async (count, start, end) => {
    step = count;
    expect(await text(fs.read(path, start, end))).toBe(CONTENT.slice(start, end));
  });
  await fc.assert(check, { numRuns: 15 });
});

test("a read goes on after a stall, and after a reply that ends cleanly but early, avoiding that DataNode", async () => {
  const excluded = [];
  const acts = [
    (response) => response.write("012"),
    (response) => response.end("345"),
    (response) => response.end("6789"),
  ];
  const data = (response, query) => {
    excluded.push([query.offset, query.excludedatanodes]);
    acts.shift()!(response);
  };
  const { fs } = await fakeHdfs({ data }, { "dfs.webhdfs.socket.read-timeout": "300ms" });
  expect(await text(fs.read(path))).toBe(CONTENT);
  expect(excluded).toEqual([
    ["0", undefined],
    ["3", "127.0.0.1"],
    ["6", "127.0.0.1"],
  ]);
});

test("a read does not join two versions of a file", async () => {
  let fileId = 0;
  const { fs } = await fakeHdfs({
    GETFILESTATUS: () => status({ fileId: ++fileId }),
    data: (response, query) => breakAfter(3, response, query),
  });
  await expect(text(fs.read(path))).rejects.toMatchObject({ code: "FILE_CHANGED" });
});

test("a slow source is not taken for a silent DataNode", async () => {
  const data = async (response, _query, request) => (await text(request)) && void response.writeHead(201).end();
  const { fs } = await fakeHdfs({ data }, { "dfs.webhdfs.socket.read-timeout": "300ms" });
  async function* slowly() {
    yield Buffer.from(CONTENT);
    await setTimeout(500);
  }
  await expect(fs.write(path, slowly(), { overwrite: true })).resolves.toBeUndefined();
});

test("a write fails if HDFS keeps less than was sent", async () => {
  const { fs } = await fakeHdfs({ data: (response) => void response.writeHead(201).end() });
  await expect(fs.write(path, [Buffer.alloc(11)], { overwrite: true })).rejects.toThrow("holds 10 bytes");
});

test("a write fails if the DataNode hangs up, and leaves the source closed", async () => {
  const { fs } = await fakeHdfs({ data: (response) => void response.socket.destroy() });
  let isClosed = false;
  function* endless() {
    try {
      for (;;) yield Buffer.alloc(65536);
    } finally {
      isClosed = true;
    }
  }
  await expect(fs.write(path, endless(), { overwrite: true })).rejects.toMatchObject({ code: "DATANODE_FAILED" });
  expect(isClosed).toBe(true);
});

test("a move whose reply is lost still succeeds", async () => {
  let isMoved = false;
  const { fs } = await fakeHdfs({
    RENAME(response) {
      if (isMoved) return fault("FileNotFoundException");
      isMoved = true;
      response.socket.destroy();
    },
  });
  await expect(fs.rename(path, "hdfs://ns1/other")).resolves.toBeUndefined();
});

test("says which address failed how, and what to check", async () => {
  const closed = await fakeHdfs({});
  closed.stop();
  await expect(closed.fs.stat(path)).rejects.toThrow(/127.0.0.1:\d+ refused the connection.*HADOOP_CONF_DIR/);

  const silent = await fakeHdfs({ GETFILESTATUS: () => {} }, { "howdah.http.answer-timeout": "50ms" });
  await expect(silent.fs.stat(path)).rejects.toThrow("did not answer within 50 ms");

  const standby = await fakeHdfs({ GETFILESTATUS: () => fault("StandbyException") }, { "howdah.http.retry-time": "0" });
  await expect(standby.fs.stat(path)).rejects.toThrow("is a standby");

  const stranger = await fakeHdfs({
    GETFILESTATUS: (response) => void response.writeHead(404).end("<h1>Not here</h1>"),
  });
  await expect(stranger.fs.stat(path)).rejects.toThrow("answered 404 'Not here', which is not a WebHDFS reply");
});

test("a token goes only to its own service", async () => {
  useTokenFile(tokenFileWith(TOKEN));
  const { conf } = await fakeHdfs({
    GETFILESTATUS: (_response, query) => status({ owner: query.delegation ?? "nobody" }),
  });
  expect(await (await webHdfsFor(path, conf)).stat(path)).toMatchObject({ owner: TOKEN });
  expect(await (await webHdfsFor("hdfs://ns2/", conf)).stat("hdfs://ns2/")).toMatchObject({ owner: "nobody" });
});

test.each([
  ["quotes the URL in a page", (response, _query, request) => void response.writeHead(502).end(`<p>${request.url}`)],
  ["quotes it in an exception", (_response, _query, request) => fault("IOException", request.url)],
  ["hangs up", (response) => void response.socket.destroy()],
])("no error holds the token when a DataNode %s", async (_name, data) => {
  useTokenFile(tokenFileWith(TOKEN));
  const { fs } = await fakeHdfs({ data }, { "howdah.http.retry-time": "0" });
  const error = await text(fs.read(path)).catch((error) => error);
  expect(error.message).toContain(`Cannot read ${path}`);
  expect(inspect(error, { depth: 10 })).not.toContain(TOKEN.slice(0, 12));
});

test("refuses a token file that is cut short or of another format", () => {
  for (const bytes of [tokenFileWith(TOKEN).subarray(0, 30), Buffer.from("HDTS\0"), Buffer.from("HDTS\x01...")]) {
    useTokenFile(bytes);
    expect(tokensOfThisProcess).toThrow("not a whole token file");
  }
});
