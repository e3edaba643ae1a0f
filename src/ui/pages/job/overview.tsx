// A job at a glance: how far it is, why it failed, how it could be faster, and where its time went.
import type { ComponentChildren, JSX } from "preact";
import { formatBytes, formatCount, formatDuration, plural } from "../../../base/display.js";
import { type Advice, counterValue, type PhaseSummary } from "../../../history/model.js";
import { CounterGroup } from "../../../model/counters.js";
import type { JobView } from "../../views.js";
import { Meter, Prose } from "../parts.js";
import { formatTimeTaken } from "../text.js";
import { FailedAttempts, FailureCard } from "./failures.js";
import { Reducers } from "./reducers.js";
import type { TabProps } from "./tab.js";
import { Timeline } from "./timeline.js";

export function Overview({ job, route }: TabProps): JSX.Element {
  return (
    <>
      {job.note && <p class="note">{job.note}</p>}
      {job.failure && <FailureCard job={job} failure={job.failure} />}
      <Figures job={job} />
      {job.advice.length > 0 && <AdviceList advice={job.advice} />}
      <Timeline job={job} route={route} />
      <FailedAttempts job={job} />
      <Reducers job={job} route={route} />
    </>
  );
}

function Figures({ job }: { job: JobView }): JSX.Element {
  const { task, fileInput, fileOutput } = CounterGroup;
  const count = (group: string, name: string): number => counterValue(job.counters, group, name);
  const cpuTime = job.cpuTime ?? count(task, "CPU_MILLISECONDS");
  const written = count(task, job.reduce.tasks > 0 ? "REDUCE_OUTPUT_RECORDS" : "MAP_OUTPUT_RECORDS");
  return (
    <section class="figures" aria-label="Summary">
      <Figure label="Time" value={formatTimeTaken(job)}>
        {cpuTime > 0 && `${formatDuration(cpuTime)} of CPU`}
      </Figure>
      <Progress label="Maps" phase={job.map} tone="map" />
      <Progress label="Reduces" phase={job.reduce} tone="reduce" />
      <Figure label="Read" value={formatBytes(count(fileInput, "BYTES_READ"))}>
        {plural(count(task, "MAP_INPUT_RECORDS"), "record")}
      </Figure>
      <Figure label="Shuffled" value={formatBytes(count(task, "REDUCE_SHUFFLE_BYTES"))}>
        {plural(count(task, "REDUCE_INPUT_RECORDS"), "record")}
      </Figure>
      <Figure label="Written" value={formatBytes(count(fileOutput, "BYTES_WRITTEN"))}>
        {plural(written, "record")}
      </Figure>
    </section>
  );
}

function Figure(props: { label: string; value: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="figure">
      <span>{props.label}</span>
      <strong>{props.value}</strong>
      <small>{props.children}</small>
    </div>
  );
}

function Progress({ label, phase, tone }: { label: string; phase: PhaseSummary; tone: string }): JSX.Element {
  const percent = Math.floor(100 * phase.progress);
  const done = phase.completed < phase.tasks ? `${formatCount(phase.completed)} / ` : "";
  return (
    <Figure label={label} value={phase.tasks > 0 ? done + formatCount(phase.tasks) : "None"}>
      {phase.tasks > 0 && (
        <span class="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
          <Meter fraction={phase.progress} tone={tone} />
          {percent}%
        </span>
      )}
    </Figure>
  );
}

function AdviceList({ advice }: { advice: Advice[] }): JSX.Element {
  return (
    <section class="advice" aria-label="Advice">
      {advice.map(({ code, finding, evidence, cure }) => (
        <article key={code}>
          <h2>
            <span class="label">Advice</span> {finding}
          </h2>
          <p class="muted">{evidence}</p>
          <p>
            <Prose text={cure.replace(/\b(?:mapreduce|howdah)(?:\.[\w-]+)+(?:=[\w-]+(?:\.[\w-]+)*)?/g, "`$&`")} />
          </p>
        </article>
      ))}
    </section>
  );
}
