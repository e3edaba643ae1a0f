// Every suite, in the order of the report.
import type { Suite } from "../row.js";
import { core } from "./core.js";

export const SUITES: Suite[] = [core];
