// Turns WebHDFS's error replies into errors with a cure. Where Node has a code for the same fault, they use it.
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import type { Reply } from "../http/service.js";

type Answer = Pick<Reply, "origin" | "status" | "text">;

const QUOTA = ["EDQUOT", "Remove files, or ask for a larger quota."] as const;
const BAD_NAME = ["INVALID_PATH", "A name on HDFS may not hold a colon or be longer than 255 bytes."] as const;
const BAD_TOKEN = ["NOT_AUTHENTICATED", "The delegation token has expired or was cancelled. Get a new one."] as const;
const BUSY = ["EBUSY", "Another program is writing it. Wait for that one, or choose another name."] as const;

const CODES_AND_CURES: Record<string, readonly [string, string]> = {
  FileNotFoundException: ["ENOENT", "Check the path."],
  FileAlreadyExistsException: ["EEXIST", "Remove it, or choose another name."],
  ParentNotDirectoryException: ["ENOTDIR", "A file stands where the path needs a folder."],
  AccessControlException: ["EACCES", "Ask the owner for access, or act as another user (HADOOP_USER_NAME or kinit)."],
  SafeModeException: ["EROFS", "HDFS is read-only until it leaves safe mode. Try again later."],
  AlreadyBeingCreatedException: BUSY,
  DSQuotaExceededException: QUOTA,
  NSQuotaExceededException: QUOTA,
  InvalidPathException: BAD_NAME,
  PathComponentTooLongException: BAD_NAME,
  InvalidToken: BAD_TOKEN,
};

/** `action` completes "Cannot ...", as in "read hdfs://cluster/a". */
export function replyError(action: string, reply: Answer): HowdahError {
  const remote = remoteException(reply);
  if (!remote) {
    return new HowdahError(
      "NOT_WEBHDFS",
      `Cannot ${action}: ${reply.origin} answered ${reply.status} ${preview(plainText(reply.text))}, which is not ` +
        "a WebHDFS reply. Check that this is the NameNode's web port (usually 9870), not its RPC port.",
    );
  }
  const [code, cure] = CODES_AND_CURES[remote.exception] ?? ["HDFS_ERROR", `See the log of ${reply.origin}.`];
  return new HowdahError(code, `Cannot ${action}: ${remote.message.replace(/\.?$/, ".")} ${cure}`);
}

/** Words for a reply that asks the client to try another NameNode, or this one later. */
export function unavailability(reply: Answer): string | undefined {
  const exception = remoteException(reply)?.exception;
  if (exception === "RetriableException") return "is starting up";
  return exception === "StandbyException" || exception === "ObserverRetryOnActiveException"
    ? "is a standby"
    : undefined;
}

function remoteException({ status, text }: Answer): { exception: string; message: string } | undefined {
  const remote = status >= 400 ? parseJson(text)?.RemoteException : undefined;
  if (typeof remote !== "object" || remote === null) return undefined;
  const { exception, message } = remote as Record<string, unknown>;
  const line = withoutTokens(String(message ?? exception).split("\n")[0]!);
  return { exception: underlying(String(exception), line), message: line };
}

/** HDFS wraps some faults in another exception, and tells them apart by message alone. */
function underlying(exception: string, message: string): string {
  if (exception === "AccessControlException" && /is not a directory/.test(message))
    return "ParentNotDirectoryException";
  if (/^(Invalid path name|Pathname .* is not a valid DFS filename)/.test(message)) return "InvalidPathException";
  if (exception !== "SecurityException" && exception !== "InvalidToken") return exception;
  return /StandbyException|RetriableException/.exec(message)?.[0] ?? /InvalidToken/.exec(message)?.[0] ?? exception;
}

export function parseJson(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

function plainText(html: string): string {
  return withoutTokens(html.slice(0, 2000).replace(/(<[^<>]*>|\s)+/g, " ")).trim();
}

/** Servers and proxies may quote the URL that they were sent. */
function withoutTokens(text: string): string {
  return text.replace(/(delegation(?:=|%3D))[\w-]+/gi, "$1(hidden)");
}
