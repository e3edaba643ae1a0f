// Why a job or an attempt failed: the error and its stack first, then the input, then what it printed.
import type { JSX } from "preact";
import { formatCount, plural } from "../../../base/display.js";
import type { Failure } from "../../../task/failure.js";
import type { AttemptRow, JobView } from "../../views.js";
import { Card, Facts } from "../parts.js";
import { linkTo } from "../route.js";
import { attemptName } from "../text.js";
import { Log } from "./logs.js";
import { linkToAttempt } from "./tab.js";

const MOST_ERRORS = 5;

export function FailureCard({ job, failure }: { job: JobView; failure: Failure }): JSX.Element {
  const { message, frames, file, offset, record, key, note, attemptId, log } = failure;
  const [headline, ...rest] = message.split("\n");
  const stack = [...rest, ...frames].join("\n");
  const hasLog = attemptId !== undefined && job.logs.includes(attemptId);
  const facts = {
    Input: file && (offset === undefined ? file : `${file}, at offset ${formatCount(offset)}`),
    Record: record && <code>{record}</code>,
    Key: key && <code>{key}</code>,
    Attempt: attemptId && <a href={linkToAttempt(job, attemptId)}>{attemptName(attemptId)}</a>,
    Note: note,
    Printed: !hasLog && log && <pre class="printed">{log.trimEnd()}</pre>,
  };
  return (
    <section class="card failure" aria-label="Failure">
      <h2>{headline}</h2>
      {stack && <pre>{stack}</pre>}
      <Facts of={facts} layout="rows" />
      {hasLog && <Log job={job} attemptId={attemptId} />}
    </section>
  );
}

/** Grouped by error, since one fault often fails hundreds. A job that succeeded may have some too. */
export function FailedAttempts({ job }: { job: JobView }): JSX.Element | null {
  const byError = new Map<string, AttemptRow[]>();
  for (const attempt of job.attempts.filter(({ state }) => state === "FAILED")) {
    const error = attempt.failure?.message.split("\n", 1)[0] ?? "";
    byError
      .set(error, byError.get(error) ?? [])
      .get(error)!
      .push(attempt);
  }
  if (byError.size === 0) return null;
  const commonest = [...byError].sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_ERRORS);
  const all = linkTo(["jobs", job.jobId, "attempts"], { q: "failed" });
  return (
    <Card title="Failed attempts" aside={<a href={all}>List them all</a>}>
      <ul class="errors">
        {commonest.map(([error, attempts]) => (
          <li key={error}>
            <a class="error" href={linkToAttempt(job, attempts[0]!.attemptId)}>
              {error}
            </a>
            <span class="muted">{plural(attempts.length, "attempt")}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
