// Where howdah's own files are, whether this code runs from src/ or from dist/.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export function packageFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("howdah/package.json")), path);
}
