// The part of Standard Schema (standardschema.dev) that validation needs. Zod, Valibot and ArkType implement it.

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Result<T> = { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

export interface StandardSchema<T> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Result<T> | Promise<Result<T>>;
  };
}

export function describeIssues(issues: readonly Issue[]): string {
  const describe = ({ path = [], message }: Issue): string => {
    const place = path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return place ? `${place}: ${message}` : message;
  };
  return issues.slice(0, 5).map(describe).join("; ");
}
