// A job under JobControl: an ordinary Job that can also wait for others, and read what they wrote.
import { HowdahError } from "../base/errors.js";
import { outputProperties } from "../conf/properties/output.js";
import { writableReader } from "../formats/sequence-file/read-writable.js";
import { Job } from "../job/job.js";
import type { JobDefinition } from "../model/definition.js";
import type { InputFormat } from "../model/input-format.js";
import { sourceOf } from "../task/sources.js";

/** Hadoop's names. A job whose dependency has not succeeded is DEPENDENT_FAILED, and never runs. */
export type ControlState = "WAITING" | "RUNNING" | "SUCCESS" | "FAILED" | "DEPENDENT_FAILED";

type Producer<K, V> = { readonly definition: JobDefinition<unknown, unknown, unknown, unknown, K, V> } & ControlledJob;
type ProducerFor<Format> = Format extends InputFormat<infer K, infer V> ? Producer<K, V> : never;
type InputOf<D> = D extends JobDefinition<infer K, infer V> ? InputFormat<K, V> : never;
type InputsOf<D> = D extends JobDefinition<unknown, unknown, unknown, unknown, unknown, unknown, infer F> ? F : never;

export class ControlledJob<Definition extends JobDefinition = JobDefinition> extends Job<Definition> {
  /** JobControl sets it. */
  controlState: ControlState = "WAITING";
  /** The jobs that must succeed first. */
  readonly dependencies = new Set<ControlledJob>();
  /** Those of them whose output this job reads, each with the name of the input that it goes to. */
  readonly producers: [job: ControlledJob, input: string | undefined][] = [];
  kept = false;

  /** Runs this job only after `job` has succeeded. */
  addDependingJob(job: ControlledJob): this {
    if (this.controlState !== "WAITING") {
      throw new HowdahError(
        "JOB_STATE",
        `${label(this)} has had its turn, so it can wait for no other. Add a new job.`,
      );
    }
    this.dependencies.add(job);
    return this;
  }

  /** Reads the records that `job` writes. `input` names one of the definition's `inputs`, if it has several. */
  addInput(job: ProducerFor<InputOf<Definition>>): this;
  addInput<Name extends keyof InputsOf<Definition>>(job: ProducerFor<InputsOf<Definition>[Name]>, input: Name): this;
  addInput(job: ControlledJob, input?: string): this {
    checkTypes(job, this, input);
    this.producers.push([job, input]);
    return this.addDependingJob(job);
  }

  /** Keeps intermediate output until JobControl's `run` ends, for jobs that are added after its first readers have run. */
  keep(): this {
    this.kept = true;
    return this;
  }

  /** As `setOutputPath` stored it. */
  get outputPath(): string | undefined {
    return this.getConfiguration().read(outputProperties.folder);
  }
}

export function label(job: Job): string {
  return job.getJobName() ? `"${job.getJobName()}"` : "a job with no name";
}

/** The compiler takes t.int and t.double for one type, and cannot see formats. */
function checkTypes(producer: Job, consumer: Job, input: string | undefined): void {
  const refuse = (problem: string): never => {
    throw new HowdahError("BAD_CHAIN", `The output of ${label(producer)} cannot go to ${label(consumer)}: ${problem}.`);
  };
  const { output, outputKey, outputValue } = producer.definition;
  const written = { key: outputKey, value: outputValue };
  const format = `sequenceFileInput({ key: ${outputKey.name}, value: ${outputValue.name} })`;
  if (!output?.writesSequenceFiles) refuse("give the first `output: sequenceFileOutput()`");
  const read =
    sourceOf(consumer.definition, input).input.sequenceFileTypes ?? refuse(`give the second \`input: ${format}\``);
  for (const part of ["key", "value"] as const) {
    const type = read[part];
    if (type && !writableReader(written[part].shape, type.shape))
      refuse(`it reads ${part}s as ${type.name}. Use ${format}`);
  }
}
