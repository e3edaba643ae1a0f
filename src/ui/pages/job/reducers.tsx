// How evenly the records and bytes were spread over the reducers, and the keys that weigh on each.
import type { JSX } from "preact";
import { formatBytes, formatCount, formatPercent } from "../../../base/display.js";
import type { AttemptRow } from "../../views.js";
import { Card, Meter } from "../parts.js";
import { type Column, Table } from "../table.js";
import { attemptName, formatTimeTaken, timeTaken } from "../text.js";
import { linkToAttempt, type TabProps } from "./tab.js";

const PAGE_SIZE = 16;

export function Reducers({ job, route }: TabProps): JSX.Element | null {
  const reducers = job.attempts.filter(({ kind, state }) => kind === "reduce" && state === "SUCCEEDED");
  if (reducers.length === 0) return null;

  function bars(title: string, measure: "records" | "bytes", format: (value: number) => string): Column<AttemptRow> {
    const most = reducers.reduce((largest, row) => Math.max(largest, row[measure]!), 0);
    return {
      title,
      class: measure === "bytes" ? "bars minor" : "bars",
      sortKey: (row) => row[measure]!,
      cell: (row) => (
        <span class="bar">
          <span style={{ minWidth: `${Math.max(format(most).length, 8)}ch` }}>{format(row[measure]!)}</span>
          <Meter fraction={row[measure]! / most} tone="reduce" />
        </span>
      ),
    };
  }

  const columns: Column<AttemptRow>[] = [
    { title: "Reducer", cell: ({ attemptId }) => <a href={linkToAttempt(job, attemptId)}>{attemptName(attemptId)}</a> },
    bars("Records", "records", formatCount),
    bars("Bytes", "bytes", formatBytes),
    { title: "Hot key", class: "minor", cell: hottestKey },
    { title: "Time", class: "number", cell: formatTimeTaken, sortKey: (row) => timeTaken(row) ?? 0 },
  ];
  return (
    <Card title="Reducers">
      <Table
        columns={columns}
        rows={reducers}
        keyOf={({ attemptId }) => attemptId}
        route={route}
        pageSize={PAGE_SIZE}
        defaultSort={reducers.length > PAGE_SIZE ? "-Records" : undefined}
      />
    </Card>
  );
}

function hottestKey({ hotKeys, records }: AttemptRow): JSX.Element {
  const hot = hotKeys?.[0];
  if (!hot || hot.records < records! / 100) return <span class="muted">–</span>;
  return (
    <span class="hot-key">
      <code>{hot.key}</code> <span class="muted">{formatPercent(hot.records / records!)}</span>
    </span>
  );
}
