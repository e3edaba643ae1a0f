// Checks a job's properties before it starts: bad values are errors; misspelled and misplaced names are warnings.
import { cacheEntries } from "./cache-uris.js";
import type { Configuration } from "./configuration.js";
import { declaredProperties } from "./properties/index.js";

export async function checkProperties(conf: Configuration): Promise<void> {
  const declared = declaredProperties();
  const settings = [...conf.settings()];
  for (const [name] of settings) {
    const property = declared.get(name);
    if (property) conf.read(property);
  }
  cacheEntries(conf);
  const others = settings.filter(([name]) => !declared.has(name));
  if (others.length === 0) return;
  const { warnAboutNames } = await import("./name-warnings.js");
  warnAboutNames(others);
}
