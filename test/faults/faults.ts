// Turns a seed into a job and its faults. The sites come from a clean run, so new code is covered as it is written.
import { Random } from "../../bench/data/random.js";
import { command, type Fault, Sandbox } from "./sandbox.js";

export interface Trial {
  job: string;
  /** With `--overwrite`, over an earlier output. */
  overwrite: boolean;
  faults: Fault[];
}

const JOBS = ["sorted", "sorted", "combined", "combined", "mapOnly", "named", "named", "shared"];
export const RIVAL_MARK = "-Dtest.mark=rival";

type Call = { site: string; inWorker: boolean };
const anywhere = () => true;
const inWorker = (call: Call) => call.inWorker && !call.site.includes("bundles");
const at = (pattern: RegExp) => (call: Call) => pattern.test(call.site);
const spaceIsNeeded = at(/^(write|writeFile|appendFile|create|mkdir) /);

/** Each kind of fault, where it can strike, and whether it then goes on. */
const KINDS: [kind: string, where: (call: Call) => boolean, lasts?: string][] = [
  ["full disk", spaceIsNeeded],
  ["full disk", spaceIsNeeded, ""],
  ["I/O error", anywhere],
  ["I/O error", at(/ \.?out/)],
  ["I/O error", anywhere, ""],
  ["short transfers", at(/^(read|write) /), ""],
  ["flipped bit", at(/^write .*\/run$/)],
  ["lost end", at(/^open .*\/run$/)],
  ["worker crash", inWorker],
  ["worker hang", inWorker],
  ["full heap", inWorker],
  ["SIGINT", anywhere],
  ["SIGTERM", anywhere],
  ["SIGKILL", anywhere],
  ["SIGKILL", at(/^(rename|sync|mkdir|rm|rmdir|unlink) \.?out/)],
  ["rival", at(/^(rename|sync|mkdir|rm) \.?out/)],
];

const cleanRuns = new Map<string, ReturnType<typeof runClean>>();

function runClean(job: string, options: string[]) {
  const sandbox = new Sandbox(true);
  try {
    const earlier = sandbox.contents();
    const run = sandbox.run(command(job, "--overwrite", ...options));
    if (run.status !== 0) throw new Error(run.stderr);
    return { ...run, earlier, output: sandbox.contents() };
  } finally {
    sandbox.remove();
  }
}

export function cleanRun(job: string, ...options: string[]) {
  const key = [job, ...options].join();
  if (!cleanRuns.has(key)) cleanRuns.set(key, runClean(job, options));
  return cleanRuns.get(key)!;
}

export function rival(job: string, overwrite: boolean, site: string, skip = 0): Fault {
  return { kind: "rival", site, skip, args: command(job, RIVAL_MARK, ...(overwrite ? ["--overwrite"] : [])) };
}

export function trialOf(seed: number): Trial {
  const random = new Random(seed);

  const job = random.pick(JOBS);
  const overwrite = random.pick([false, true]);
  const calls = cleanRun(job).calls.filter(({ site }) => overwrite || !/\/old\b|^rename out$/.test(site));
  const possible = KINDS.filter(([, where]) => calls.some(where));

  function faultOf([kind, where, lasts]: (typeof KINDS)[number]): Fault {
    const sites = calls.filter(where).map(({ site }) => site);
    // By site and not by call, or the one rename that matters would be lost among a thousand reads.
    const site = random.pick([...new Set(sites)].sort());
    const skip = random.below(sites.filter((each) => each === site).length);
    if (kind === "rival") return rival(job, random.pick([false, true]), site, skip);
    return { kind, site, skip, lasts, onlyInWorker: where === inWorker, place: random.below(1000) / 1000 };
  }

  const first = faultOf(random.pick(possible));
  const others = possible.filter(([kind]) => kind !== "rival" && kind !== first.kind);
  const isDouble = first.kind !== "rival" && random.below(4) === 0;
  return { job, overwrite, faults: isDouble ? [first, faultOf(random.pick(others))] : [first] };
}
