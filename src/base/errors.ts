// The error that howdah raises on purpose.

/** Its message names the cause and the cure, so it is shown without a stack. `code` is stable across releases. */
export class HowdahError extends Error {
  override readonly name: string = "HowdahError";

  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** A mistake on the command line: the command exits with 2. */
export class UsageError extends HowdahError {
  constructor(message: string) {
    super("USAGE", message);
  }
}

/** The `code` of a howdah or system error, such as "ENOENT". */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
