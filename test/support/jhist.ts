// A small .jhist in the form that MRAppMaster writes: one map that fails once, and one reduce.
const NAMESPACE = "org.apache.hadoop.mapreduce.jobhistory";
export const CLUSTER_JOB = "job_1700000000000_0007";

export function jhistLine(type: string, record: string, fields: object) {
  return JSON.stringify({ type, event: { [`${NAMESPACE}.${record}`]: fields } }).replace(/"long:(\d+)"/g, "$1");
}

/** `big` is the value of the counter mine / BIG in each of the two tasks, and so half of the job's. */
export function clusterJhist({ name = "sample", start = 1_700_000_000_000, big = 5n } = {}) {
  const counters = (value: bigint) => ({
    name: "COUNTERS",
    groups: [{ name: "mine", displayName: "mine", counts: [{ name: "BIG", displayName: "", value: `long:${value}` }] }],
  });
  const task = (taskType: "MAP" | "REDUCE", at: number, failures: number) => {
    const taskid = `${CLUSTER_JOB.replace("job", "task")}_${taskType[0]!.toLowerCase()}_000000`;
    const attempts = Array.from({ length: failures + 1 }, (_, number) => {
      const ids = { taskid, taskType, attemptId: `${taskid.replace("task", "attempt")}_${number}` };
      const end = { ...ids, hostname: "node1", finishTime: at + 10 * number + 9 };
      return [
        jhistLine(`${taskType}_ATTEMPT_STARTED`, "TaskAttemptStarted", {
          ...ids,
          trackerName: "node1",
          startTime: at + 10 * number,
        }),
        number < failures
          ? jhistLine(`${taskType}_ATTEMPT_FAILED`, "TaskAttemptUnsuccessfulCompletion", { ...end, error: "pipe" })
          : jhistLine(`${taskType}_ATTEMPT_FINISHED`, "TaskAttemptFinished", { ...end, counters: counters(big) }),
      ];
    });
    return [
      jhistLine("TASK_STARTED", "TaskStarted", { taskid, taskType, startTime: at }),
      ...attempts.flat(),
      jhistLine("TASK_FINISHED", "TaskFinished", { taskid, taskType, finishTime: at + 50 }),
    ];
  };
  const jobid = CLUSTER_JOB;
  const events = [
    jhistLine("JOB_SUBMITTED", "JobSubmitted", { jobid, jobName: name, userName: "ana", submitTime: start }),
    jhistLine("JOB_INITED", "JobInited", { jobid, totalMaps: 1, totalReduces: 1 }),
    ...task("MAP", start + 100, 1),
    ...task("REDUCE", start + 200, 0),
    jhistLine("JOB_FINISHED", "JobFinished", { jobid, finishTime: start + 300, totalCounters: counters(2n * big) }),
  ];
  return Buffer.from(`Avro-Json\n{}\n${events.join("\n\n")}\n`);
}
