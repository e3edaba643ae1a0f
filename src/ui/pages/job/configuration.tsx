// The properties that were set for a job, and what set each.
import type { JSX } from "preact";
import type { ConfigurationEntry } from "../../../history/model.js";
import { Card, Empty, Search } from "../parts.js";
import { type Column, Table } from "../table.js";
import { matching } from "../text.js";
import type { TabProps } from "./tab.js";

const COLUMNS: Column<ConfigurationEntry>[] = [
  { title: "Property", class: "wraps id", cell: ({ name }) => name, sortKey: ({ name }) => name },
  { title: "Value", class: "wraps id", cell: ({ value }) => value },
  { title: "Source", class: "wraps muted", cell: ({ source }) => source, sortKey: ({ source }) => source },
];

export function ConfigurationTab({ job, route }: TabProps): JSX.Element {
  if (job.configuration.length === 0) return <Empty>No configuration was recorded with this job.</Empty>;
  const rows = matching(job.configuration, route.query.q, ({ name, value, source }) => `${name} ${value} ${source}`);
  return (
    <Card title="Configuration" aside={<Search label="Search properties" route={route} />}>
      <div class="properties">
        <Table columns={COLUMNS} rows={rows} keyOf={({ name }) => name} route={route} pageSize={200} />
      </div>
      <p class="readout">Properties that are not listed had their defaults.</p>
    </Card>
  );
}
