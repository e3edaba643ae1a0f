// The list of jobs, to search, filter and sort.
import type { JSX } from "preact";
import { formatCount } from "../../../base/display.js";
import type { HistoryState, JobSummary, PhaseSummary } from "../../../history/model.js";
import type { JobList } from "../../views.js";
import { apiUrl, useFetched } from "../fetching.js";
import { Choice, Empty, Loaded, Meter, PageTitle, Search, StateBadge, stateName } from "../parts.js";
import { linkTo, type Route } from "../route.js";
import { type Column, Table } from "../table.js";
import { formatTime, formatTimeTaken, matching, timeTaken } from "../text.js";

const STATES: HistoryState[] = ["PREP", "RUNNING", "SUCCEEDED", "FAILED", "KILLED", "LOST", "UNREADABLE"];
const RUNNERS = [
  ["", "Any runner"],
  ["local", "Local"],
  ["yarn", "YARN"],
] as const;

const COLUMNS: Column<JobSummary>[] = [
  { title: "Job", class: "wide", cell: (job) => <JobName job={job} />, sortKey: ({ name }) => name.toLowerCase() },
  { title: "State", cell: ({ state }) => <StateBadge state={state} />, sortKey: ({ state }) => state },
  { title: "Maps", class: "minor", cell: ({ map }) => <Phase phase={map} tone="map" /> },
  { title: "Reduces", class: "minor", cell: ({ reduce }) => <Phase phase={reduce} tone="reduce" /> },
  { title: "User", class: "minor", cell: ({ user }) => user, sortKey: ({ user }) => user },
  { title: "Started", class: "minor", cell: (job) => formatTime(job.startTime), sortKey: (job) => job.startTime },
  { title: "Time", class: "number", cell: formatTimeTaken, sortKey: (job) => timeTaken(job) ?? -1 },
];

export function ListPage({ route }: { route: Route }): JSX.Element {
  const list = useFetched<JobList>(apiUrl("jobs"), () => true);
  return (
    <>
      <PageTitle text="Jobs" />
      <Loaded from={list}>
        {({ folder, jobs }) => (
          <section class="card" aria-label="Jobs">
            {jobs.length > 0 ? (
              <Jobs jobs={jobs} route={route} />
            ) : (
              <Empty>
                There are no jobs in <code>{folder}</code> yet. Start one with <code>howdah run</code>, and it will
                appear here.
              </Empty>
            )}
          </section>
        )}
      </Loaded>
    </>
  );
}

function Jobs({ jobs, route }: { jobs: JobSummary[]; route: Route }): JSX.Element {
  const { q, runner, state } = route.query;
  const ofRunner = jobs.filter((job) => !runner || job.runner === runner);
  const found = matching(ofRunner, q, ({ name, jobId, user }) => `${name} ${jobId} ${user}`);
  const inState = (wanted?: string): JobSummary[] => found.filter((job) => !wanted || job.state === wanted);
  const present = STATES.filter((each) => each === state || jobs.some((job) => job.state === each));
  return (
    <>
      <header>
        <Search label="Search by name, ID or user" route={route} />
        <fieldset class="chips" aria-label="State">
          {[undefined, ...present].map((each) => (
            <button
              key={each ?? "all"}
              type="button"
              aria-pressed={each === state}
              onClick={() => route.set({ state: each, page: undefined })}
            >
              {each ? stateName(each) : "All"} <span class="count">{formatCount(inState(each).length)}</span>
            </button>
          ))}
        </fieldset>
        <Choice label="Runner" name="runner" options={RUNNERS} route={route} />
      </header>
      <Table
        columns={COLUMNS}
        rows={inState(state)}
        keyOf={({ jobId, startTime }) => `${jobId} ${startTime}`}
        route={route}
        defaultSort="-Started"
      />
    </>
  );
}

function JobName({ job: { jobId, name, state, note } }: { job: JobSummary }): JSX.Element {
  const isReadable = state !== "UNREADABLE";
  return (
    <div class="job-name">
      {isReadable ? <a href={linkTo(["jobs", jobId])}>{name.trim() || jobId}</a> : <span>{jobId}</span>}
      <small class={isReadable ? "id" : undefined}>{isReadable ? jobId : note}</small>
    </div>
  );
}

function Phase({ phase: { tasks, completed, progress }, tone }: { phase: PhaseSummary; tone: string }): JSX.Element {
  if (tasks === 0) return <span class="muted">–</span>;
  return (
    <span class="phase">
      {formatCount(completed)} / {formatCount(tasks)}
      <Meter fraction={progress} tone={tone} />
    </span>
  );
}
