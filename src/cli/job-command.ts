// `howdah job`: its arguments. job-actions.ts does the work.
import type { Command } from "commander";
import type { Configuration } from "../conf/configuration.js";
import type { JobActions } from "./job-actions.js";

const JOB_HELP = "a job's ID, or the path of a .jhist file";

export function addJobCommand(program: Command, conf: Configuration): void {
  const job = program.command("job").description("list, inspect and kill jobs");

  function add(
    name: string,
    description: string,
    act: (actions: JobActions, ...args: string[]) => Promise<void>,
  ): Command {
    const command = job.command(name).description(description).option("--json", "print JSON");
    return command.action(async () => {
      const { JobActions } = await import("./job-actions.js");
      await act(new JobActions(conf, command.opts().json === true), ...command.args);
    });
  }

  add("list", "list the jobs in this machine's history and on the cluster, newest first", (actions) => actions.list());
  add("status", "say how a job stands, why it failed, and how it could be faster", (actions, id) =>
    actions.status(id!),
  ).argument("<JOB>", JOB_HELP);
  add("counters", "print a job's counters", (actions, id) => actions.counters(id!)).argument("<JOB>", JOB_HELP);
  add("logs", "print what a job's attempts printed", (actions, id, attempt) => actions.logs(id!, attempt))
    .argument("<JOB>", "a job's ID")
    .argument("[ATTEMPT]", "only this attempt");
  add("kill", "end a running job, and wait until it has", (actions, id) => actions.kill(id!)).argument(
    "<JOB>",
    "a job's ID",
  );
}
