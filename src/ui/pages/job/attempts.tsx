// The table of a job's attempts, and the view of one of them.
import type { JSX } from "preact";
import { formatBytes, formatCount, formatDuration, plural } from "../../../base/display.js";
import { isOver } from "../../../history/model.js";
import type { AttemptRow, AttemptView, JobView } from "../../views.js";
import { apiUrl, useFetched } from "../fetching.js";
import { Card, Facts, Loaded, Search, StateBadge } from "../parts.js";
import { linkTo } from "../route.js";
import { type Column, Table } from "../table.js";
import { attemptName, formatTime, formatTimeTaken, matching, orDash, timeTaken } from "../text.js";
import { CounterGroups } from "./counters.js";
import { FailureCard } from "./failures.js";
import { Log } from "./logs.js";
import { linkToAttempt, type TabProps } from "./tab.js";

export function Attempts({ job, route }: TabProps): JSX.Element {
  const attemptId = route.path[3];
  return attemptId ? <Attempt job={job} attemptId={attemptId} /> : <AttemptTable job={job} route={route} />;
}

function AttemptTable({ job, route }: TabProps): JSX.Element {
  const figure = (
    title: string,
    measure: (row: AttemptRow) => number | undefined,
    format: (value: number) => string,
  ): Column<AttemptRow> => ({
    title,
    class: title === "Time" ? "number" : "number minor",
    cell: (row) => orDash(measure(row), format),
    sortKey: (row) => measure(row) ?? -1,
  });
  const columns: Column<AttemptRow>[] = [
    { title: "Attempt", cell: ({ attemptId }) => <a href={linkToAttempt(job, attemptId)}>{attemptName(attemptId)}</a> },
    { title: "State", cell: ({ state }) => <StateBadge state={state} />, sortKey: ({ state }) => state },
    { title: "Where", class: "minor", cell: workersOf, sortKey: workersOf },
    figure("Began after", ({ startTime }) => startTime - job.startTime, formatDuration),
    figure("Time", timeTaken, formatDuration),
    figure("Records read", ({ records }) => records, formatCount),
    figure("Bytes read", ({ bytes }) => bytes, formatBytes),
  ];
  const { q } = route.query;
  // Every ID holds the job's digits, so a search for "map 12" must not look there.
  const nameOf = q?.includes("_") ? String : attemptName;
  const rows = matching(job.attempts, q, (row) => `${nameOf(row.attemptId)} ${row.state} ${workersOf(row)}`);
  return (
    <Card title="Attempts" aside={<Search label="Search by task, state or place" route={route} />}>
      <Table columns={columns} rows={rows} keyOf={({ attemptId }) => attemptId} route={route} />
    </Card>
  );
}

function workersOf({ worker, pieces }: Pick<AttemptRow, "worker" | "pieces">): string {
  const count = new Set(pieces?.map((piece) => piece.worker)).size;
  return count > 1 ? plural(count, "worker") : worker;
}

function Attempt({ job, attemptId }: { job: JobView; attemptId: string }): JSX.Element {
  const url = apiUrl("jobs", job.jobId, "attempts", attemptId);
  const fetched = useFetched<AttemptView>(url, ({ state }) => !isOver(state));
  return (
    <Loaded from={fetched}>
      {(attempt) => (
        <>
          <Card title={attemptName(attemptId)} aside={<StateBadge state={attempt.state} />}>
            <AttemptFacts job={job} attempt={attempt} />
          </Card>
          {attempt.failure && (
            <FailureCard job={job} failure={{ ...attempt.failure, attemptId: undefined, log: undefined }} />
          )}
          {job.logs.includes(attemptId) && (
            <Card title="Log">
              <Log job={job} attemptId={attemptId} />
            </Card>
          )}
          <CounterGroups counters={attempt.counters} />
        </>
      )}
    </Loaded>
  );
}

function AttemptFacts({ job, attempt }: { job: JobView; attempt: AttemptView }): JSX.Element {
  const { attemptId, input, hotKeys } = attempt;
  const facts = {
    ID: <span class="id">{attemptId}</span>,
    Where: workersOf(attempt),
    Started: formatTime(attempt.startTime),
    Time: formatTimeTaken(attempt),
    Input: input && `${formatBytes(input.bytes)}, from ${input.path}`,
    "Largest keys": hotKeys?.map(({ key, records }) => (
      <div key={key}>
        <code>{key}</code> <span class="muted">{plural(records, "record")}</span>
      </div>
    )),
    Profile: job.profiles.includes(attemptId) && (
      <a href={linkTo(["jobs", job.jobId, "profile"], { attempt: attemptId })}>Flame graph</a>
    ),
  };
  return <Facts of={facts} layout="rows" />;
}
