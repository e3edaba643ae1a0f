// What attempts printed. The log of a running attempt follows it.
import type { JSX } from "preact";
import { isOver } from "../../../history/model.js";
import type { JobView, LogView } from "../../views.js";
import { apiUrl, useFetched } from "../fetching.js";
import { Card, Choice, Empty, Loaded } from "../parts.js";
import { attemptName } from "../text.js";
import type { TabProps } from "./tab.js";

export function LogsTab({ job, route }: TabProps): JSX.Element {
  if (job.logs.length === 0 && job.runner === "yarn") {
    return (
      <Empty>
        The logs of a cluster's job stay on the cluster. <code>howdah job logs {job.jobId}</code> fetches them.
      </Empty>
    );
  }
  if (job.logs.length === 0) {
    return (
      <Empty>
        No logs were recorded. What a task prints, as with <code>console.log</code>, appears here.
      </Empty>
    );
  }
  const failed = new Set(job.attempts.filter(({ state }) => state === "FAILED").map(({ attemptId }) => attemptId));
  const options = job.logs
    .toSorted((a, b) => Number(failed.has(b)) - Number(failed.has(a)))
    .map((id) => [id, attemptName(id) + (failed.has(id) ? " (failed)" : "")] as const);
  return (
    <Card title="Log" aside={<Choice label="Attempt" name="attempt" options={options} route={route} />}>
      <Log job={job} attemptId={route.query.attempt ?? options[0]![0]} />
    </Card>
  );
}

export function Log({ job, attemptId }: { job: JobView; attemptId: string }): JSX.Element {
  const url = apiUrl("jobs", job.jobId, "attempts", attemptId);
  // The address changes when the job ends, so the last lines are fetched too.
  const log = useFetched<LogView>(`${url}/log-tail?job=${job.state}`, () => !isOver(job.state));
  return (
    <Loaded from={log}>
      {({ text, isCut }) => (
        <>
          <div class="log">
            <pre>{text}</pre>
          </div>
          <p class="readout">
            {isCut && "This is the end of a long log. "}
            <a href={`${url}/log`}>Open the whole log</a>
          </p>
        </>
      )}
    </Loaded>
  );
}
