// Holds the limits that apply to a job as a whole, which no single task can see: bad records and counters.
//
// A task that adds to either leaves empty folders in the staging folder, whose names say what it added, and then lists
// them all. So the last task to add sees the job's total, and fails the job before anything is committed.
import { createHash } from "node:crypto";
import { mapInParallel } from "../../../base/concurrency.js";
import { plural } from "../../../base/display.js";
import { HowdahError } from "../../../base/errors.js";
import type { Configuration } from "../../../conf/configuration.js";
import { jobProperties } from "../../../conf/properties/job.js";
import { yarnProperties } from "../../../conf/properties/yarn.js";
import type { FileSystem } from "../../../fs/file-system.js";
import { joinPath } from "../../../fs/path.js";
import { CounterGroup, Counters, isBuiltInGroup } from "../../../model/counters.js";
import { BAD_RECORDS, checkBadRecords } from "../../../task/bad-records.js";
import { namesIn } from "../attempt-reports.js";
import { COUNTERS_CURE } from "../diagnostics.js";

/** Hadoop counts some built-in counters and groups against its limits. */
const BUILT_IN_ROOM = { counters: 20, groups: 10 };

export class JobLimits {
  constructor(
    private readonly fs: FileSystem,
    private readonly stagingFolder: string,
    private readonly conf: Configuration,
  ) {}

  async check(taskId: string, counters: Counters): Promise<void> {
    await this.checkBadRecords(taskId, counters.get(CounterGroup.howdah, BAD_RECORDS));
    await this.checkCounters([...counters].filter(({ group }) => !isBuiltInGroup(group)));
  }

  private async checkBadRecords(taskId: string, own: number): Promise<void> {
    if (own === 0) return;
    // A task that ran twice counts once.
    const byTask = new Map(
      (await this.add("bad-records", [`${taskId}=${own}`])).map((mark) => mark.split("=") as [string, string]),
    );
    const total = [...byTask.set(taskId, String(own)).values()].reduce((sum, count) => sum + Number(count), 0);
    checkBadRecords(
      new Counters({ [CounterGroup.howdah]: { [BAD_RECORDS]: total } }),
      this.conf.read(jobProperties.badRecords),
    );
  }

  private async checkCounters(own: readonly { group: string; name: string }[]): Promise<void> {
    if (own.length === 0) return;
    const digest = (text: string): string => createHash("sha256").update(text).digest("hex");
    const all = await this.add(
      "counters",
      own.map(({ group, name }) => `${digest(group)}-${digest(name)}`),
    );
    const groups = new Set(all.map((mark) => mark.split("-")[0]));
    const maxCounters = Math.max(this.conf.read(jobProperties.maxCounters) - BUILT_IN_ROOM.counters, 0);
    const maxGroups = this.conf.read(yarnProperties.maxCounterGroups) - BUILT_IN_ROOM.groups;
    if (all.length <= maxCounters && groups.size <= maxGroups) return;
    throw new HowdahError(
      "TOO_MANY_COUNTERS",
      `The job has ${plural(all.length, "counter")} in ${plural(groups.size, "group")}, and Hadoop has room for ` +
        `${maxCounters} in ${maxGroups} beside its own. ${COUNTERS_CURE}`,
    );
  }

  /** Returns every task's marks of one kind. Most tasks have nothing new to add, which costs one call. */
  private async add(kind: string, marks: readonly string[]): Promise<string[]> {
    const folder = joinPath(this.stagingFolder, kind);
    const before = await namesIn(this.fs, folder);
    const missing = marks.filter((mark) => !before.includes(mark));
    await mapInParallel(missing, 4, (mark) => this.fs.mkdirs(joinPath(folder, mark)));
    return missing.length > 0 ? namesIn(this.fs, folder) : before;
  }
}
