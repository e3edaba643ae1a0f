// MapReduce's REST API. A running job's master serves it, behind YARN's proxy; then the history server does.
import type { Configuration } from "../../conf/configuration.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import { HadoopService } from "../../fs/http/service.js";
import type { PhaseSummary, RecordedCounters } from "../../history/model.js";
import { compareIds, parseAttemptId } from "../../model/ids.js";
import { historyOrigin, proxyOrigins } from "./addresses.js";
import { applicationIdOf, standby } from "./resource-manager.js";
import { answerOf, listOf } from "./rest.js";

type Many<T> = T | T[] | undefined;

export interface JobInfo {
  readonly name: string;
  readonly user: string;
  readonly state: string;
  readonly diagnostics?: string;
  readonly startTime: number;
  readonly finishTime: number;
  readonly mapsTotal: number;
  readonly mapsCompleted: number;
  readonly reducesTotal: number;
  readonly reducesCompleted: number;
  /** In percent. Only a master gives these. */
  readonly mapProgress?: number;
  readonly reduceProgress?: number;
}

export interface AttemptInfo {
  readonly id: string;
  readonly assignedContainerId?: string;
  readonly nodeHttpAddress?: string;
}

export function phasesOf(job: JobInfo): { map: PhaseSummary; reduce: PhaseSummary } {
  const phase = (tasks: number, completed: number, percent = 0): PhaseSummary => ({
    tasks,
    completed,
    progress: completed === tasks ? 1 : Math.min(Math.max(percent / 100, completed / tasks), 0.99),
  });
  // The JVM thinks that a reducer is done once Node has all its input, which is about halfway.
  const reducePercent = (Number(job.reduceProgress ?? 0) + (100 * job.reducesCompleted) / job.reducesTotal) / 2;
  return {
    map: phase(Number(job.mapsTotal), Number(job.mapsCompleted), Number(job.mapProgress ?? 0)),
    reduce: phase(Number(job.reducesTotal), Number(job.reducesCompleted), reducePercent),
  };
}

export function historyServer(conf: Configuration): HadoopService {
  const cure = `Check that it is running, and ${yarnProperties.historyHttp.name}.`;
  return new HadoopService({ name: "the history server", origins: [historyOrigin(conf)], cure }, conf);
}

/** Each answer is undefined while the server has none, as when a master is starting or has just ended. */
export class MapReduceApi {
  private constructor(
    private readonly service: HadoopService,
    private readonly jobPath: string,
  ) {}

  static ofMaster(jobId: string, conf: Configuration): MapReduceApi {
    const cure = `Check ${yarnProperties.webProxy.name}.`;
    const options = { name: "YARN's web proxy", origins: proxyOrigins(conf), cure, unavailability: standby };
    const path = `/proxy/${applicationIdOf(jobId)}/ws/v1/mapreduce/jobs/${jobId}`;
    return new MapReduceApi(new HadoopService(options, conf), path);
  }

  static ofHistoryServer(jobId: string, conf: Configuration): MapReduceApi {
    return new MapReduceApi(historyServer(conf), `/ws/v1/history/mapreduce/jobs/${jobId}`);
  }

  async job(): Promise<JobInfo | undefined> {
    return (await this.get<{ job?: JobInfo }>(""))?.job;
  }

  async counters(): Promise<RecordedCounters> {
    type Group = { counterGroupName: string; counter: Many<{ name: string; totalCounterValue: number }> };
    const answer = await this.get<{ jobCounters?: { counterGroup: Many<Group> } }>("/counters");
    return Object.fromEntries(
      listOf(answer?.jobCounters?.counterGroup).map(({ counterGroupName, counter }) => [
        counterGroupName,
        Object.fromEntries(listOf(counter).map(({ name, totalCounterValue }) => [name, Number(totalCounterValue)])),
      ]),
    );
  }

  async taskIds(): Promise<string[]> {
    const answer = await this.get<{ tasks?: { task: Many<{ id: string }> } }>("/tasks");
    return listOf(answer?.tasks?.task)
      .map(({ id }) => id)
      .sort();
  }

  async attempts(taskId: string): Promise<AttemptInfo[]> {
    const answer = await this.get<{ taskAttempts?: { taskAttempt: Many<AttemptInfo> } }>(`/tasks/${taskId}/attempts`);
    return listOf(answer?.taskAttempts?.taskAttempt).sort((a, b) =>
      compareIds(parseAttemptId(a.id), parseAttemptId(b.id)),
    );
  }

  private async get<T>(path: string): Promise<T | undefined> {
    return answerOf<T>(await this.service.call("GET", this.jobPath + path, { proxyapproved: true }));
  }
}
