// Where howdah's own files and libraries are, whether this code runs from src/ or from dist/.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("howdah/package.json")), path);
}

/** For a CommonJS library on the way to every job. `import` would first scan all its text for exports. */
export function requireLibrary<Library>(name: string): Library {
  return createRequire(import.meta.url)(name);
}
