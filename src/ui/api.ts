// What the pages fetch. Everything comes from the history store, which takes IDs and never paths.
import { Hono } from "hono";
import { KB } from "../base/display.js";
import { errorCode, errorMessage, HowdahError } from "../base/errors.js";
import { isOver, type StoredJob } from "../history/model.js";
import type { HistoryStore } from "../history/store.js";
import { profileView } from "./flame.js";
import { jobView } from "./job-view.js";
import type { AttemptView, JobList, LogView } from "./views.js";

/** A browser takes seconds to lay out megabytes of text. */
const LOG_TAIL = 200 * KB;

export function api(store: HistoryStore): Hono {
  // A large job takes most of a second to read, and its page goes on to ask for parts of it.
  let latest: { jobId: string; job: StoredJob } | undefined;

  function load(jobId: string): StoredJob {
    latest = { jobId, job: store.load(jobId) };
    return latest.job;
  }

  function recall(jobId: string): StoredJob {
    return latest?.jobId === jobId && isOver(latest.job.state) ? latest.job : load(jobId);
  }

  const log = (ids: Ids): string => store.log(ids.job, ids.attempt) ?? missing("log", ids);
  const profile = (ids: Ids): string => store.profile(ids.job, ids.attempt) ?? missing("profile", ids);

  return new Hono()
    .onError((error, c) => c.text(errorMessage(error), errorCode(error)?.startsWith("NO_SUCH_") ? 404 : 500))
    .get("/jobs", (c) => c.json({ folder: store.folder, jobs: store.list() } satisfies JobList))
    .get("/jobs/:job", (c) => c.json(jobView(load(c.req.param("job")))))
    .get("/jobs/:job/attempts/:attempt", (c) => c.json(attemptView(recall(c.req.param("job")), c.req.param())))
    .get("/jobs/:job/attempts/:attempt/log", (c) => c.text(log(c.req.param())))
    .get("/jobs/:job/attempts/:attempt/log-tail", (c) => c.json(logView(log(c.req.param()))))
    .get("/jobs/:job/attempts/:attempt/profile", (c) => c.text(profile(c.req.param())))
    .get("/jobs/:job/flame", (c) => {
      const job = c.req.param("job");
      const attempts = c.req.queries("attempt") ?? recall(job).profiles;
      return c.json(profileView(new Map(attempts.map((attempt) => [attempt, profile({ job, attempt })]))));
    });
}

interface Ids {
  job: string;
  attempt: string;
}

function missing(what: string, { job, attempt }: Ids): never {
  throw new HowdahError("NO_SUCH_ATTEMPT", `The history of ${job} has no ${what} of ${attempt}.`);
}

function attemptView({ tasks }: StoredJob, ids: Ids): AttemptView {
  for (const { kind, input, attempts } of tasks) {
    const attempt = attempts.find(({ attemptId }) => attemptId === ids.attempt);
    if (attempt) return { ...attempt, kind, input };
  }
  return missing("record", ids);
}

function logView(text: string): LogView {
  const isCut = text.length > LOG_TAIL;
  return { text: isCut ? text.slice(-LOG_TAIL).replace(/^.*\n(?=.)/, "") : text, isCut };
}
