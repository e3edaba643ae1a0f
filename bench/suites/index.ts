// Every suite, in the order of the report.
import type { Suite } from "../row.js";
import { codecs } from "./codecs.js";
import { core } from "./core.js";
import { formats } from "./formats.js";
import { history } from "./history.js";
import { patterns } from "./patterns.js";
import { shapes } from "./shapes.js";
import { ui } from "./ui.js";
import { yarn } from "./yarn.js";

export const SUITES: Suite[] = [core, formats, codecs, patterns, shapes, history, ui, yarn];
