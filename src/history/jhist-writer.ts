// The lines of a local job's .jhist. Avro reads a file by the schema on its second line, so that holds only the
// records that are written here, without the fields for which Hadoop has a default.
import type { CounterValues } from "../model/counters.js";

const NAMESPACE = "org.apache.hadoop.mapreduce.jobhistory";

function record(name: string, fields: Record<string, unknown>): object {
  return { type: "record", name, fields: Object.entries(fields).map(([field, type]) => ({ name: field, type })) };
}

const [string, int, long, counters] = ["string", "int", "long", "JhCounters"] as const;
const optional = ["null", string] as const;
const samples = { type: "array", items: int } as const;
const acls = { type: "map", values: string } as const;

const task = { taskid: string, taskType: string };
const attempt = { ...task, attemptId: string };
const place = { finishTime: long, hostname: string, port: int, rackname: string };
const usage = { clockSplits: samples, cpuUsages: samples, vMemKbytes: samples, physMemKbytes: samples };
const success = { ...attempt, ...place, ...usage, taskStatus: string, state: string, counters };
const jobEnd = { jobid: string, finishTime: long, finishedMaps: int, finishedReduces: int };
const failures = { failedMaps: int, failedReduces: int };

const RECORDS = {
  JobSubmitted: {
    jobid: string,
    jobName: string,
    userName: string,
    submitTime: long,
    jobConfPath: string,
    acls,
    jobQueueName: string,
    workflowId: optional,
  },
  JobInited: {
    jobid: string,
    launchTime: long,
    totalMaps: int,
    totalReduces: int,
    jobStatus: string,
    uberized: "boolean" as const,
  },
  TaskStarted: { ...task, startTime: long, splitLocations: string },
  TaskAttemptStarted: {
    ...attempt,
    startTime: long,
    trackerName: string,
    httpPort: int,
    shufflePort: int,
    containerId: string,
  },
  MapAttemptFinished: { ...success, mapFinishTime: long },
  ReduceAttemptFinished: { ...success, shuffleFinishTime: long, sortFinishTime: long },
  TaskAttemptUnsuccessfulCompletion: { ...attempt, ...place, ...usage, status: string, error: string },
  TaskFinished: { ...task, finishTime: long, status: string, counters, successfulAttemptId: optional },
  TaskFailed: { ...task, finishTime: long, error: string, failedDueToAttempt: optional, status: string },
  JobFinished: { ...jobEnd, ...failures, totalCounters: counters, mapCounters: counters, reduceCounters: counters },
  JobUnsuccessfulCompletion: { ...jobEnd, ...failures, jobStatus: string, diagnostics: optional },
};

const EVENTS = {
  JOB_SUBMITTED: "JobSubmitted",
  JOB_INITED: "JobInited",
  TASK_STARTED: "TaskStarted",
  MAP_ATTEMPT_STARTED: "TaskAttemptStarted",
  MAP_ATTEMPT_FINISHED: "MapAttemptFinished",
  MAP_ATTEMPT_FAILED: "TaskAttemptUnsuccessfulCompletion",
  MAP_ATTEMPT_KILLED: "TaskAttemptUnsuccessfulCompletion",
  REDUCE_ATTEMPT_STARTED: "TaskAttemptStarted",
  REDUCE_ATTEMPT_FINISHED: "ReduceAttemptFinished",
  REDUCE_ATTEMPT_FAILED: "TaskAttemptUnsuccessfulCompletion",
  REDUCE_ATTEMPT_KILLED: "TaskAttemptUnsuccessfulCompletion",
  TASK_FINISHED: "TaskFinished",
  TASK_FAILED: "TaskFailed",
  JOB_FINISHED: "JobFinished",
  JOB_FAILED: "JobUnsuccessfulCompletion",
  JOB_KILLED: "JobUnsuccessfulCompletion",
} as const;

type EventType = keyof typeof EVENTS;
type Scalars = { string: string; int: number; long: number; boolean: boolean; JhCounters: CounterValues };
type Shape<T extends EventType> = (typeof RECORDS)[(typeof EVENTS)[T]];

/** A record's fields, less those that a local job always leaves empty. */
type EventFields<S> = {
  [F in keyof S as S[F] extends typeof samples | typeof acls ? never : F]: S[F] extends keyof Scalars
    ? Scalars[S[F]]
    : string;
};

export function jhistHeader(): string {
  const named = { name: string, displayName: string };
  const counts = { type: "array", items: record("JhCounter", { ...named, value: long }) };
  const groups = { type: "array", items: record("JhCounterGroup", { ...named, counts }) };
  const events = Object.entries(RECORDS).map(([name, fields]) => record(name, fields));
  const type = { type: "enum", name: "EventType", symbols: Object.keys(EVENTS) };
  const schema = JSON.stringify({ namespace: NAMESPACE, ...record("Event", { type, event: events }) });
  // Avro wants a type defined where it is first used.
  return `Avro-Json\n${schema.replace(`"${counters}"`, JSON.stringify(record(counters, { name: string, groups })))}\n`;
}

export function jhistEvent<T extends EventType>(type: T, fields: EventFields<Shape<T>>): string {
  const name = EVENTS[type];
  const values: Record<string, unknown> = {};
  for (const [field, kind] of Object.entries(RECORDS[name])) {
    values[field] = encode(kind, (fields as Record<string, unknown>)[field]);
  }
  return `{"type":"${type}","event":{"${NAMESPACE}.${name}":${JSON.stringify(values)}}}\n`;
}

function encode(kind: unknown, value: unknown): unknown {
  if (kind === samples) return [];
  if (kind === acls) return {};
  if (kind === optional) return value === "" ? null : { string: value };
  if (kind !== counters) return value;
  const groups = Object.entries(value as CounterValues).map(([group, values]) => ({
    name: group,
    displayName: group.slice(group.startsWith("org.apache.hadoop.") ? group.lastIndexOf(".") + 1 : 0),
    counts: Object.entries(values).map(([name, count]) => ({ name, displayName: name, value: count })),
  }));
  return { name: "COUNTERS", groups };
}
