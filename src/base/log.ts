// Messages for the person who runs the job. Results go to stdout, so these go to stderr.

const toStderr = (text: string): void => void process.stderr.write(text);
let printer = toStderr;
const shown = new Set<string>();

export function printMessage(text: string): void {
  printer(text);
}

/** While a live display owns the end of the terminal, messages must go through it. No argument ends that. */
export function printMessagesWith(print: (text: string) => void = toStderr): void {
  printer = print;
}

/** Prints `message` once per process. */
export function warn(message: string): void {
  if (shown.has(message)) return;
  shown.add(message);
  printMessage(`warning: ${message}\n`);
}
