// Warnings for the person who runs the job. Results go to stdout, so these go to stderr.

const shown = new Set<string>();

/** Prints `message` once per process. */
export function warn(message: string): void {
  if (shown.has(message)) return;
  shown.add(message);
  process.stderr.write(`warning: ${message}\n`);
}
