// Where the profiled attempts spent their time: by kind of code, as a flame graph, and by function.
import type { JSX } from "preact";
import { formatDuration, formatPercent } from "../../../base/display.js";
import type { HotFunction, TimeKind } from "../../../history/profile-summary.js";
import type { ProfileView } from "../../views.js";
import { apiUrl, useFetched } from "../fetching.js";
import { Card, Choice, Empty, Legend, Loaded, Meter, Notice } from "../parts.js";
import type { Route } from "../route.js";
import { type Column, Table } from "../table.js";
import { attemptName } from "../text.js";
import { FlameGraph } from "./flame-graph.js";
import type { TabProps } from "./tab.js";

const KINDS: [TimeKind, string][] = [
  ["user", "Your code"],
  ["howdah", "howdah"],
  ["gc", "Garbage collection"],
  ["io", "I/O"],
];

export function ProfileTab({ job, route }: TabProps): JSX.Element {
  if (job.profiles.length > 0) return <Profiles job={job} route={route} />;
  return (
    <Empty>
      No attempt was profiled. For a flame graph, run the job with <code>-D mapreduce.task.profile=true</code>.
    </Empty>
  );
}

function Profiles({ job: { jobId, profiles }, route }: TabProps): JSX.Element {
  const { attempt } = route.query;
  // The count makes a running job's graph take in each new profile.
  const query = new URLSearchParams(attempt ? { attempt } : { count: String(profiles.length) });
  const fetched = useFetched<ProfileView>(`${apiUrl("jobs", jobId, "flame")}?${query}`);
  const options = [["", "All profiled attempts"] as const, ...profiles.map((id) => [id, attemptName(id)] as const)];
  const aside = (
    <>
      {attempt && (
        <a href={apiUrl("jobs", jobId, "attempts", attempt, "profile")} download={`${attempt}.cpuprofile`}>
          Download .cpuprofile
        </a>
      )}
      <Choice label="Attempt" name="attempt" options={options} route={route} />
    </>
  );
  return (
    <>
      <Card title="Flame graph" aside={aside}>
        <Loaded from={fetched}>{(profile) => <Graph profile={profile} route={route} />}</Loaded>
      </Card>
      {!!fetched.data?.total && <Hottest profile={fetched.data} route={route} />}
    </>
  );
}

interface ProfileProps {
  profile: ProfileView;
  route: Route;
}

function Graph({ profile: { total, byKind, flame, unreadable }, route }: ProfileProps): JSX.Element {
  return (
    <>
      {unreadable.map((id) => (
        <Notice key={id} text={`The profile of ${attemptName(id)} is damaged, and is left out.`} />
      ))}
      {total > 0 ? (
        <>
          <Legend of={KINDS.map(([kind, label]) => [kind, `${label} ${formatPercent(byKind[kind] / total)}`])} />
          <FlameGraph root={flame} route={route} />
        </>
      ) : (
        <Empty>There are no samples.</Empty>
      )}
    </>
  );
}

function Hottest({ profile: { functions, total }, route }: ProfileProps): JSX.Element {
  const columns: Column<HotFunction>[] = [
    { title: "Function", class: "wraps id", cell: ({ name }) => name },
    { title: "Where", class: "wraps muted", cell: ({ file, line }) => (file ? `${file}:${line}` : "howdah") },
    {
      title: "Share",
      class: "bars minor",
      cell: ({ time, file }) => (
        <span class="bar">
          <span>{formatPercent(time / total)}</span>
          <Meter fraction={time / total} tone={file ? "user" : "howdah"} />
        </span>
      ),
    },
    { title: "Own time", class: "number", cell: ({ time }) => formatDuration(time) },
  ];
  const rows = functions.filter(({ time }) => time >= total / 200);
  if (rows.length === 0) return <Empty>No function took a noticeable share of the time.</Empty>;
  return (
    <Card title="Hottest functions">
      <Table columns={columns} rows={rows} keyOf={(hot) => String(functions.indexOf(hot))} route={route} />
    </Card>
  );
}
