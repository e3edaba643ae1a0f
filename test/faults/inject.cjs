// Preloaded into a command and its workers, this wraps node:fs and makes things go wrong at chosen calls.
// A call's site is its name and its path without numbers, such as "rename .out.job_local_/new". faults.ts picks them.
const fs = require("node:fs");
const threads = require("node:worker_threads");

const { root, faults, trace } = JSON.parse(process.env.FAULTS);
const real = { ...fs };
const { exit } = process;
const NEEDS_SPACE = /^(write|writeFile|appendFile|create|mkdir) /;

if (threads.isMainThread) threads.setEnvironmentData("calls", new Int32Array(new SharedArrayBuffer(4 * faults.length)));
/** For each fault, how often any thread has come to its site. */
const calls = threads.getEnvironmentData("calls");
const pathOfDescriptor = new Map();

function fail({ site, name, path }, code) {
  const error = new Error(`${code}: injected at ${site}`);
  throw Object.assign(error, { code, syscall: name, path: /^(read|write|close|sync)$/.test(name) ? undefined : path });
}

/** Turns the arguments of a read or write into those for half as many bytes. */
function shorten({ name, args }) {
  if ((name !== "write" && name !== "read") || !ArrayBuffer.isView(args[1])) return;
  args[2] ??= 0;
  args[3] = Math.ceil((args[3] ?? args[1].length - args[2]) / 2);
}

const EFFECTS = {
  "full disk": (call) => NEEDS_SPACE.test(call.site) && fail(call, "ENOSPC"),
  "I/O error": (call) => fail(call, "EIO"),
  "short transfers": shorten,
  "flipped bit"({ args }, { place }) {
    args[1] = Buffer.from(args[1]);
    args[1][Math.floor(place * args[1].length)] ^= 0x10;
  },
  "lost end": ({ path }, { place }) => real.truncateSync(path, Math.floor(place * real.statSync(path).size)),
  "worker crash": () => exit(70),
  "worker hang": () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  "full heap"() {
    for (const hoard = []; ; ) hoard.push(new Array(10_000).fill(0.5));
  },
  SIGINT: () => process.kill(process.pid, "SIGINT"),
  SIGTERM: () => process.kill(process.pid, "SIGTERM"),
  SIGKILL: () => process.kill(process.pid, "SIGKILL"),
  // A whole other job runs between two calls of this one, so that the race does not depend on timing.
  rival(_call, { args }) {
    const env = { ...process.env, NODE_OPTIONS: "" };
    const { status, stderr } = require("node:child_process").spawnSync(process.execPath, args, { env });
    note({ rival: { status, stderr: String(stderr) } });
  },
};

let isInjecting = false;
const traceFile = real.openSync(trace, "a");
const note = (event) => real.writeSync(traceFile, `${JSON.stringify(event)}\n`);

function inject(name, args) {
  const path = typeof args[0] === "number" ? pathOfDescriptor.get(args[0]) : String(args[0]);
  if (isInjecting || !path?.startsWith(`${root}/`)) return;
  const site = `${name} ${path.slice(root.length + 1).replace(/\.howdah[-\d]+|[-\d]*\d/g, "")}`;
  isInjecting = true;
  try {
    if (faults.length === 0) note({ site, inWorker: !threads.isMainThread });
    const isHere = (fault) => fault.site === site && !(fault.onlyInWorker && threads.isMainThread);
    const starting = faults.map((fault, i) => isHere(fault) && Atomics.add(calls, i, 1) === fault.skip);
    for (const [i, fault] of faults.entries()) {
      const goesOn = fault.lasts !== undefined && site.startsWith(fault.lasts) && Atomics.load(calls, i) > fault.skip;
      if (starting[i]) note({ struck: fault.kind });
      if (starting[i] || goesOn) EFFECTS[fault.kind]({ site, name, path, args }, fault);
    }
  } finally {
    isInjecting = false;
  }
}

for (const name of "read write readFile writeFile appendFile mkdir readdir rename rm rmdir unlink".split(" ")) {
  fs[`${name}Sync`] = (...args) => {
    inject(name, args);
    return real[`${name}Sync`](...args);
  };
}

fs.openSync = (path, flags, mode) => {
  inject(/[wa]/.test(flags) ? "create" : "open", [path]);
  const descriptor = real.openSync(path, flags, mode);
  pathOfDescriptor.set(descriptor, String(path));
  return descriptor;
};

// The system frees the descriptor even when it reports an error.
fs.closeSync = (descriptor) => {
  const path = pathOfDescriptor.get(descriptor);
  pathOfDescriptor.delete(descriptor);
  real.closeSync(descriptor);
  inject("close", [path]);
};

function wrapAsync(object, name, path) {
  const original = object[name].bind(object);
  object[name] = async (...args) => {
    inject(name, [path ?? args[0]]);
    const result = await original(...args);
    if (name === "open") for (const method of ["read", "appendFile", "sync"]) wrapAsync(result, method, args[0]);
    return result;
  };
}
for (const name of ["open", "rm"]) wrapAsync(fs.promises, name);

require("node:module").syncBuiltinESMExports();
