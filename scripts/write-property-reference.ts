// Writes docs/properties.md. Run it as `npm run docs:properties` after changing a property table.
import { writeFileSync } from "node:fs";
import { propertyReference } from "./property-reference.js";

writeFileSync(new URL("../docs/properties.md", import.meta.url), propertyReference());
