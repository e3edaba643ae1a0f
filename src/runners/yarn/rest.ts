// Reading the replies of YARN's and MapReduce's REST APIs, whose JSON differs a little from one release to the next.
import { preview } from "../../base/display.js";
import type { Reply } from "../../fs/http/service.js";
import { parseJson } from "../../fs/webhdfs/errors.js";

/** Some releases write a list of one item as that item, and an empty list as nothing. */
export function listOf<T>(value: T | T[] | undefined | null): T[] {
  return value ? ([value].flat() as T[]) : [];
}

/** Undefined unless the call succeeded and gave JSON. */
export function answerOf<T>({ status, text }: Reply): T | undefined {
  return status < 300 ? (parseJson(text) as T | undefined) : undefined;
}

/** Why the server refused, on one line. */
export function refusalOf({ status, text }: Reply): string {
  const remote = parseJson(text)?.RemoteException as { message?: string } | undefined;
  const said = (remote?.message ?? text.replace(/(<[^<>]*>|\s)+/g, " ")).trim().split("\n")[0]!;
  return `${status} ${preview(said.replace(/^([\w.]+Exception: )+/, ""), 400)}`;
}
