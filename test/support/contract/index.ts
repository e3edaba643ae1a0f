// The contract between the runners. test/contract.test.ts runs it here, and test/cluster/contract.test.ts on YARN.
// A cluster job takes half a minute, so each case holds several features and few tasks.
import { formats } from "./formats.js";
import { join } from "./join.js";
import { mapOnly } from "./map-only.js";
import { secondarySort } from "./secondary-sort.js";
import { sideFiles } from "./side-files.js";
import { streaming } from "./streaming.js";
import { wordCount } from "./word-count.js";

export const CONTRACT = [wordCount, secondarySort, mapOnly, sideFiles, formats, join, streaming];
