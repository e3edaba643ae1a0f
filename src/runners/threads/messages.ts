// What the supervising thread and a worker say to each other.
import type { Failure } from "../../task/failure.js";
import type { Outcome } from "../../task/run-attempt.js";
import type { TaskJobSpec } from "../../task/task-job.js";
import type { AttemptSpec } from "../../task/work.js";

export interface Assignment {
  readonly spec: AttemptSpec;
  readonly logFile: string;
  /** Whether what the attempt prints is also shown as it happens. */
  readonly echo: boolean;
}

export type Request =
  | { readonly kind: "job"; readonly job: TaskJobSpec; readonly pulse: SharedArrayBuffer }
  | ({ readonly kind: "attempt" } & Assignment)
  /** Imports a bundle and says on which of its lines each definition was made. */
  | { readonly kind: "probe"; readonly module: string };

export type Probed = { readonly lines: readonly number[] } | { readonly failure: Failure };

export type Reply =
  | { readonly kind: "outcome"; readonly outcome: Outcome }
  | { readonly kind: "status"; readonly status: string }
  | { readonly kind: "printed"; readonly text: string }
  | { readonly kind: "probed"; readonly probed: Probed };
