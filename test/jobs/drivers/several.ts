// Several definitions in one module, after an import that makes one too.
import { defineJob, t } from "howdah";
import { labelJob } from "./factory.js";

export { factorysOwn } from "./factory.js";

export const first = defineJob({
  key: t.text,
  value: t.int,
  mapper: (_offset, _line, context) => context.write("first", 1),
});

export const fromFactory = labelJob("from a factory");

export const endless = defineJob({
  key: t.text,
  value: t.int,
  mapper() {
    for (;;);
  },
});

export const failing = defineJob({
  key: t.text,
  value: t.int,
  mapper() {
    throw new Error("no good");
  },
});

export function definedLater() {
  return labelJob("too late");
}
