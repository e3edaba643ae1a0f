import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { startUi } from "../scripts/browser.js";
import { Configuration } from "../src/conf/configuration.js";
import { storeClusterJob } from "../src/history/cluster-job.js";
import { HistoryStore } from "../src/history/store.js";
import { serveHistory } from "../src/ui/server.js";
import { cliPath, howdah } from "./support/cli.js";
import { folderWith } from "./support/files.js";
import { CLUSTER_JOB, clusterJhist } from "./support/jhist.js";

const ATTEMPT = `${CLUSTER_JOB.replace("job", "attempt")}_m_000000_0`;
const JOB = `api/jobs/${CLUSTER_JOB}`;

/** A server of one job, whose first attempt printed `log`. */
async function serve({ log = "hello", state = folderWith() } = {}) {
  const conf = new Configuration(false);
  const history = join(folderWith(), "history");
  conf.set("mapreduce.jobhistory.done-dir", history);
  const jhist = clusterJhist({ start: Date.now() });
  storeClusterJob(conf, CLUSTER_JOB, { jhist, details: [], logs: { [ATTEMPT]: log } });
  const ui = await startUi([`-Dmapreduce.jobhistory.done-dir=${history}`], { XDG_STATE_HOME: state });
  onTestFinished(ui.stop);
  const url = new URL(ui.url);

  /** Unlike fetch, this sends the path and the Host header just as they are given. */
  async function ask(path: string, { host = url.host, method = "GET" } = {}) {
    const target = path.startsWith("/") ? path : url.pathname + path;
    const [response] = await once(get(url, { path: target, method, headers: { host } }), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }

  return { url, ask, history, folder: new HistoryStore(history).folderOf(CLUSTER_JOB) };
}

test("it listens on 127.0.0.1 alone", async () => {
  const { server } = await serveHistory(new Configuration(false), 0);
  onTestFinished(() => void server.close());
  expect(server.address()).toMatchObject({ address: "127.0.0.1" });
});

test("it answers only to this machine's own names", async () => {
  const { url, ask } = await serve();
  for (const host of [url.host, "localhost:8080", "LOCALHOST", "[::1]:1"]) {
    expect(await ask("api/jobs", { host }), host).toMatchObject({ status: 200, body: expect.stringMatching(/sample/) });
  }
  for (const host of ["example.com", "localhost.example.com", "127.0.0.1.example.com:80", "example.com@localhost"]) {
    for (const path of ["", "api/jobs"]) expect([400, 403], host).toContain((await ask(path, { host })).status);
  }
});

test("nothing is served without the key, which is private and lasts from run to run", async () => {
  const state = folderWith();
  const { url, ask } = await serve({ state });
  for (const path of ["/", "/api/jobs", `/${"0".repeat(24)}/api/jobs`, `${url.pathname.slice(0, -2)}/`]) {
    expect(await ask(path)).toMatchObject({ status: 403, body: expect.stringContaining("the whole address") });
  }
  expect((await ask(url.pathname.slice(0, -1))).headers.location).toBe(url.pathname);
  expect(statSync(join(state, "howdah/ui-key")).mode & 0o777).toBe(0o600);
  expect((await serve({ state })).url.pathname).toBe(url.pathname);

  const unkept = await serve({ state: folderWith({ howdah: "a file in the way" }) });
  expect(unkept.url.pathname).not.toBe(url.pathname);
  expect((await unkept.ask("")).status).toBe(200);
});

test("every answer forbids other origins, inline code and framing, and a log is plain text", async () => {
  const { ask } = await serve({ log: `${"<b>early</b>\n".repeat(50_000)}last\n` });
  for (const path of ["", "main.js", JOB, `${JOB}/attempts/${ATTEMPT}/log`, "api/jobs/none", "nowhere", "/"]) {
    const { headers } = await ask(path);
    expect(headers["content-security-policy"], path).toBe(
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    );
    expect(headers, path).toMatchObject({ "x-content-type-options": "nosniff", "referrer-policy": "no-referrer" });
    expect(headers, path).not.toHaveProperty("access-control-allow-origin");
  }
  expect((await ask(`${JOB}/attempts/${ATTEMPT}/log`)).headers["content-type"]).toMatch(/^text\/plain/);
  const tail = JSON.parse((await ask(`${JOB}/attempts/${ATTEMPT}/log-tail`)).body);
  expect(tail.isCut && tail.text.startsWith("<b>") && tail.text.endsWith("last\n")).toBe(true);
  expect(tail.text.length).toBeLessThan(210_000);
  expect((await ask(JOB, { method: "DELETE" })).status).toBe(404);
});

test("no path leads out of the history folder", async () => {
  const { ask, history } = await serve();
  writeFileSync(join(history, "../outside.jhist"), clusterJhist());
  writeFileSync(join(history, "../outside.log"), "outside");
  for (const up of ["../", "..%2F", "%2e%2e/", "..%5C", "..%252F"]) {
    const paths = [`${up}cli.js`, `api/jobs/${up}outside.jhist`, `${JOB}/attempts/${up.repeat(4)}outside/log`];
    for (const path of paths) expect([400, 403, 404], path).toContain((await ask(path)).status);
  }
  expect((await ask(`api/jobs/${encodeURIComponent(join(history, "../outside.jhist"))}`)).status).toBe(404);
});

test("no symbolic link leads out of the history folder", async () => {
  const { ask, history, folder } = await serve();
  const outside = folderWith({ "loose.jhist": clusterJhist({ name: "SECRET" }), "logs/attempt_SECRET.log": "SECRET" });
  const answers = async () => {
    const paths = ["api/jobs", JOB, "api/jobs/loose.jhist", `${JOB}/attempts/${ATTEMPT}/log`, `${JOB}/flame`];
    return JSON.stringify(await Promise.all(paths.map((path) => ask(path))));
  };
  /** Moves a file or folder outside, and leaves a link to `target`, by default its new place. */
  let moved = 0;
  function moveOut(path: string, target?: string) {
    const place = join(outside, String(moved++));
    renameSync(path, place);
    symlinkSync(target ?? place, path);
    return place;
  }
  const mark = (file, word) => writeFileSync(file, readFileSync(file, "utf8").replace(word, "SECRET"));

  expect(await answers()).toContain("hello");
  symlinkSync(join(outside, "loose.jhist"), join(history, "loose.jhist"));
  mark(moveOut(folder.log(ATTEMPT)), "hello");
  mark(moveOut(folder.summary), "sample");
  mark(moveOut(folder.configuration), "done-dir");
  expect(await answers()).not.toContain("SECRET");
  moveOut(folder.logs, join(outside, "logs"));
  expect(await answers()).not.toContain("SECRET");
  mark(moveOut(folder.jhist), "sample");
  expect(await answers()).not.toContain("SECRET");

  const elsewhere = join(outside, "hour", CLUSTER_JOB);
  mkdirSync(elsewhere, { recursive: true });
  writeFileSync(join(elsewhere, `${CLUSTER_JOB}.jhist`), clusterJhist({ name: "SECRET" }));
  moveOut(folder.path, elsewhere);
  expect(await answers()).not.toContain("SECRET");
  moveOut(dirname(folder.path), dirname(elsewhere));
  expect(await answers()).not.toContain("SECRET");
});

test("a port that is taken, or is no port, gets one message", async () => {
  const { url } = await serve();
  expect(await howdah(".", ["ui", "--port", url.port])).toEqual({
    status: 1,
    stdout: "",
    stderr: `error: Port ${url.port} is in use. Choose another with --port, or any free one with --port 0.\n`,
  });
  const { status, stderr } = await howdah(".", ["ui", "--port", "65536"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("Give a number from 0 to 65535.")]);
});

test("the server is loaded only on demand", () => {
  const dist = dirname(cliPath);
  const scripts = readdirSync(dist).filter((name) => name.endsWith(".js"));
  const containing = (code) => scripts.filter((name) => readFileSync(join(dist, name), "utf8").includes(code));
  const [server, ...others] = containing('from "hono');
  expect(others).toEqual([]);
  expect(containing(`import("./${server}")`)).toHaveLength(1);
  expect([...containing(`from "./${server}"`), ...containing(`import "./${server}"`)]).toEqual([]);
});
