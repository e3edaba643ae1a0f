// The ResourceManager's REST API: making, submitting, watching and killing applications.
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import { HadoopService, type Query, type Reply } from "../../fs/http/service.js";
import { formatApplicationId, formatJobId, parseApplicationId, parseJobId } from "../../model/ids.js";
import type { JobState } from "../job-status.js";
import { managerOrigins } from "./addresses.js";
import { knownCause } from "./diagnostics.js";
import { answerOf, listOf, refusalOf } from "./rest.js";

export interface Application {
  readonly id: string;
  readonly name: string;
  readonly user: string;
  readonly state: "NEW" | "NEW_SAVING" | "SUBMITTED" | "ACCEPTED" | "RUNNING" | "FINISHED" | "FAILED" | "KILLED";
  /** The master's own verdict: a job that failed is a FINISHED application. */
  readonly finalStatus: "UNDEFINED" | "SUCCEEDED" | "FAILED" | "KILLED";
  readonly diagnostics?: string;
  readonly startedTime: number;
  readonly finishedTime: number;
}

export const applicationIdOf = (jobId: string): string => formatApplicationId(parseJobId(jobId));
export const jobIdOf = (applicationId: string): string => formatJobId(parseApplicationId(applicationId));

export function hasEnded({ state }: Application): boolean {
  return state === "FINISHED" || state === "FAILED" || state === "KILLED";
}

export function stateOf(application: Application): JobState {
  const { state, finalStatus } = application;
  if (!hasEnded(application)) return state === "RUNNING" ? state : "PREP";
  if (state === "KILLED" || finalStatus === "KILLED") return "KILLED";
  return state === "FINISHED" && finalStatus === "SUCCEEDED" ? finalStatus : "FAILED";
}

/** How long a killed application's containers may go on writing: until their nodes next report. */
export const CONTAINERS_END_MS = 2000;

/** A standby redirects to the active one, and says so in plain text if there is none. */
export function standby({ status, text }: Reply): string | undefined {
  return status === 307 || /^(This is standby RM|Can not find any active RM)/.test(text) ? "is a standby" : undefined;
}

const ADDRESS_CURE =
  "Check that YARN is running, and that HADOOP_CONF_DIR holds the cluster's own files: the address comes from " +
  `${yarnProperties.managerHttp.name} or ${yarnProperties.managerHost.name}, and from ${yarnProperties.httpPolicy.name}.`;

export class ResourceManager {
  private readonly service: HadoopService;
  /** The one that answered last. */
  origin: string;

  constructor(conf: Configuration) {
    const origins = managerOrigins(conf);
    this.origin = origins[0]!;
    const options = { name: "the ResourceManager", origins, cure: ADDRESS_CURE, unavailability: standby };
    this.service = new HadoopService(options, conf);
  }

  /** Also says how large a container can be. */
  async newApplication(): Promise<{ id: string; maxMegabytes: number; maxCores: number }> {
    const reply = await this.call("POST", "/new-application");
    type Answer = { "application-id"?: string; "maximum-resource-capability": { memory: number; vCores: number } };
    const answer = answerOf<Answer>(reply);
    if (!answer?.["application-id"]) throw refusal("start a job", reply);
    const { memory, vCores } = answer["maximum-resource-capability"];
    return { id: answer["application-id"], maxMegabytes: Number(memory), maxCores: Number(vCores) };
  }

  /** Safe to repeat: the ResourceManager passes over an ID that it has already. */
  async submit(request: object): Promise<void> {
    const reply = await this.call("POST", "", {}, request);
    if (reply.status !== 202) throw refusal("submit the job", reply);
  }

  /** Undefined if the ResourceManager does not know it, or no longer does. */
  async application(id: string): Promise<Application | undefined> {
    const reply = await this.call("GET", `/${id}`, { deSelects: "resourceRequests" });
    const application = answerOf<{ app?: Application }>(reply)?.app;
    if (application || reply.status === 404) return application;
    throw refusal(`look at ${id}`, reply);
  }

  async applications(query: Query): Promise<Application[]> {
    const reply = await this.call("GET", "", {
      applicationTypes: "MAPREDUCE",
      deSelects: "resourceRequests",
      ...query,
    });
    const answer = answerOf<{ apps?: { app?: Application | Application[] } }>(reply);
    if (!answer) throw refusal("list jobs", reply);
    return listOf(answer.apps?.app);
  }

  /** The application may live on for a moment. */
  async kill(id: string): Promise<void> {
    const reply = await this.call("PUT", `/${id}/state`, {}, { state: "KILLED" });
    if (reply.status >= 300 && reply.status !== 404) throw refusal(`kill ${id}`, reply);
  }

  private async call(method: string, path: string, query?: Query, json?: object): Promise<Reply> {
    const reply = await this.service.call(method, `/ws/v1/cluster/apps${path}`, query, json);
    this.origin = reply.origin;
    return reply;
  }
}

function refusal(action: string, reply: Reply): HowdahError {
  const refused = (code: string, cure: string): HowdahError =>
    new HowdahError(code, `Cannot ${action}: ${reply.origin} answered ${refusalOf(reply)}. ${cure}`);
  const known = knownCause(refusalOf(reply), "");
  if (known) return new HowdahError(known.code, known.message);
  if (/submission via REST is disabled/i.test(reply.text)) {
    return refused(
      "REST_SUBMISSION_OFF",
      "Ask the administrator to set yarn.webapp.enable-rest-app-submissions to true.",
    );
  }
  if (/static user|not authenticated/i.test(reply.text)) {
    const cure =
      "The ResourceManager's web server does not authenticate. Ask the administrator to turn on SPNEGO for it.";
    return refused("NOT_AUTHENTICATED", cure);
  }
  if (reply.status === 403) return refused("EACCES", "Ask the owner of the job or the queue for access.");
  if (reply.text.includes("RemoteException"))
    return refused("JOB_REFUSED", "Correct the job's properties, and run it again.");
  return refused(
    "NOT_YARN",
    `Check that ${yarnProperties.managerHttp.name} is the ResourceManager's web port (usually 8088).`,
  );
}
