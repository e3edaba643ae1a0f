// Delegation tokens, as Hadoop stores them in the file that YARN hands to each container.
//
// The file is "HDTS", a zero byte, a vint count, and that many of (alias, identifier, password, kind, service), each a
// vint length and its bytes. Secret keys follow, which are not read. A URL carries the last four fields as base64url.
import { readFileSync } from "node:fs";
import { HowdahError } from "../../base/errors.js";
import { readVint, vintSize } from "../../base/vint.js";

export interface DelegationToken {
  readonly kind: string;
  /** Whom the token is for, such as "ha-hdfs:cluster" or "10.0.0.1:8020". */
  readonly service: string;
  /** The secret: keep it out of job.xml, logs and errors. */
  readonly urlString: string;
}

/** The tokens that this process was given; none outside a container. */
export function tokensOfThisProcess(): DelegationToken[] {
  const path = process.env.HADOOP_TOKEN_FILE_LOCATION;
  if (!path) return [];
  const bytes = readFileSync(path);
  const unreadable = (): never => {
    throw new HowdahError(
      "BAD_TOKEN_FILE",
      `HADOOP_TOKEN_FILE_LOCATION names ${path}, which is not a whole token file in Hadoop's writable format. ` +
        "Unset it, or write the file with `hadoop dtutil get -format java`.",
    );
  };
  if (bytes.toString("latin1", 0, 5) !== "HDTS\0") unreadable();

  let at = 5;
  const take = (count: number): Buffer => {
    if (count < 0 || at + count > bytes.length) unreadable();
    at += count;
    return bytes.subarray(at - count, at);
  };
  const vint = (): number => readVint(take(vintSize(bytes[at] ?? 0)), 0);
  const field = (): string => take(vint()).toString();

  const tokens: DelegationToken[] = [];
  for (let left = vint(); left > 0; left--) {
    field();
    const start = at;
    const [, , kind, service] = [field(), field(), field(), field()];
    tokens.push({ kind, service, urlString: bytes.toString("base64url", start, at) });
  }
  return tokens;
}
