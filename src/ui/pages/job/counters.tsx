// The counters of a job or an attempt, by group, with the job's own groups first.
import type { JSX } from "preact";
import { formatCount } from "../../../base/display.js";
import type { RecordedCounters } from "../../../history/model.js";
import { isBuiltInGroup } from "../../../model/counters.js";
import { Card, Empty, Search } from "../parts.js";
import { matching } from "../text.js";
import type { TabProps } from "./tab.js";

export function CountersTab({ job, route }: TabProps): JSX.Element {
  if (Object.keys(job.counters).length === 0) return <Empty>A task's counters count once it has succeeded.</Empty>;
  return (
    <>
      <Search label="Search counters" route={route} />
      <CounterGroups counters={job.counters} search={route.query.q} />
    </>
  );
}

export function CounterGroups({ counters, search }: { counters: RecordedCounters; search?: string }): JSX.Element {
  const groups = Object.entries(counters)
    .map(([group, values]) => ({
      group,
      found: matching(Object.entries(values), search, ([name]) => `${group} ${name}`),
    }))
    .filter(({ found }) => found.length > 0)
    .sort((a, b) => Number(isBuiltInGroup(a.group)) - Number(isBuiltInGroup(b.group)));
  if (groups.length === 0 && search) return <Empty>Nothing matches.</Empty>;
  return (
    <div class="columns">
      {groups.map(({ group, found }) => (
        <Card key={group} title={isBuiltInGroup(group) ? group.split(".").at(-1)! : group}>
          <table>
            <tbody>
              {found.map(([name, value]) => (
                <tr key={name}>
                  <td class="wide id">{name}</td>
                  <td class="number">{formatCount(value)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      ))}
    </div>
  );
}
