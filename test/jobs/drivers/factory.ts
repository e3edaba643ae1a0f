// Makes jobs for other modules, and has one of its own.
import { defineJob, t } from "howdah";

/** A job that writes `label` for each line. */
export function labelJob(label: string) {
  return defineJob({ key: t.text, value: t.int, mapper: (_offset, _line, context) => context.write(label, 1) });
}

export const factorysOwn = labelJob("the factory's own");
