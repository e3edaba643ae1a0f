// One job: its heading and tabs. It refreshes itself while the job runs.
import type { ComponentChildren, JSX } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { formatCount } from "../../../base/display.js";
import { isOver } from "../../../history/model.js";
import type { JobView } from "../../views.js";
import { apiUrl, useFetched } from "../fetching.js";
import { Facts, Loaded, Notice, PageTitle, StateBadge } from "../parts.js";
import { linkTo, type Route } from "../route.js";
import { formatTime } from "../text.js";
import { Attempts } from "./attempts.js";
import { ConfigurationTab } from "./configuration.js";
import { CountersTab } from "./counters.js";
import { LogsTab } from "./logs.js";
import { Overview } from "./overview.js";
import { ProfileTab } from "./profile.js";
import type { TabProps } from "./tab.js";

interface Tab {
  /** Its part of the address. */
  name: string;
  title: string;
  Content(props: TabProps): ComponentChildren;
  count?(job: JobView): number;
}

const TABS: Tab[] = [
  { name: "overview", title: "Overview", Content: Overview },
  { name: "attempts", title: "Attempts", Content: Attempts, count: (job) => job.attempts.length },
  { name: "counters", title: "Counters", Content: CountersTab },
  { name: "configuration", title: "Configuration", Content: ConfigurationTab },
  { name: "logs", title: "Logs", Content: LogsTab, count: (job) => job.logs.length },
  { name: "profile", title: "Profile", Content: ProfileTab, count: (job) => job.profiles.length },
];

export function JobPage({ jobId, route }: { jobId: string; route: Route }): JSX.Element {
  const fetched = useFetched<JobView>(apiUrl("jobs", jobId), ({ state }) => !isOver(state));
  // A file that was copied into the history folder is known by its name, whichever job it holds.
  return <Loaded from={fetched}>{(job) => <Job job={{ ...job, jobId }} route={route} />}</Loaded>;
}

function Job({ job, route }: TabProps): JSX.Element {
  const { jobId, runner } = job;
  const current = TABS.find(({ name }) => name === route.path[2]) ?? TABS[0]!;
  const facts = {
    ID: <span class="id">{jobId}</span>,
    Started: formatTime(job.startTime),
    User: job.user,
    Runner: runner === "yarn" ? `YARN, queue ${job.queue}` : "Local",
  };
  return (
    <>
      <div class="job-heading">
        <PageTitle text={job.name.trim() || jobId} />
        <span role="status">
          <StateBadge state={job.state} />
        </span>
      </div>
      <Facts of={facts} layout="line" />
      {job.damage && <Notice text={`${job.damage} What came before is shown.`} />}
      <nav class="tabs" aria-label="Job">
        {TABS.map(({ name, title, count }) => (
          <a key={name} href={linkTo(["jobs", jobId, name])} aria-current={name === current.name ? "page" : undefined}>
            {title} {!!count?.(job) && <span class="count">{formatCount(count(job))}</span>}
          </a>
        ))}
      </nav>
      <Shielded key={current.name}>
        <current.Content job={job} route={route} />
      </Shielded>
    </>
  );
}

/** A damaged file may hold JSON of any shape. It spoils one tab, and not the page. */
function Shielded({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? <Notice text={`This part of the job's history cannot be shown: ${error}`} /> : children;
}
