// WebHDFS operations on a NameNode: those that it answers itself, and those that it redirects to a DataNode.
import type { Configuration } from "../../conf/configuration.js";
import { HadoopService, type Query, type Reply } from "../http/service.js";
import { type DelegationToken, tokensOfThisProcess } from "../http/tokens.js";
import { parsePath } from "../path.js";
import { nameNodesOf, tokenServiceOf } from "./addresses.js";
import { parseJson, replyError, unavailability } from "./errors.js";

/** Each operation's HTTP method, the field that holds its answer, and its verb in an error message. */
const OPERATIONS = {
  GETFILESTATUS: ["GET", "FileStatus", "look at"],
  LISTSTATUS_BATCH: ["GET", "DirectoryListing", "list"],
  GET_BLOCK_LOCATIONS: ["GET", "LocatedBlocks", "find the blocks of"],
  GETCONTENTSUMMARY: ["GET", "ContentSummary", "measure"],
  GETSERVERDEFAULTS: ["GET", "FsServerDefaults", "read the settings of"],
  GETTRASHROOT: ["GET", "Path", "find the trash for"],
  GETHOMEDIRECTORY: ["GET", "Path", "find the home folder on"],
  GETDELEGATIONTOKEN: ["GET", "Token", "get a delegation token for"],
  OPEN: ["GET", "Location", "read"],
  CREATE: ["PUT", "Location", "write"],
  MKDIRS: ["PUT", "boolean", "make the folder"],
  RENAME: ["PUT", undefined, "move"],
  DELETE: ["DELETE", "boolean", "remove"],
} as const;

export class NameNode {
  private constructor(private readonly service: HadoopService) {}

  /** The NameNode that serves `root`, such as "hdfs://cluster/". Nothing is sent yet. */
  static async of(root: string, conf: Configuration): Promise<NameNode> {
    const options = { name: `the NameNode of ${root}`, ...nameNodesOf(root, conf), unavailability };
    return new NameNode(new HadoopService({ ...options, token: await ownToken(root, conf) }, conf));
  }

  async ask<T>(op: keyof typeof OPERATIONS, path: string, query: Query = {}): Promise<T> {
    const [method, field, verb] = OPERATIONS[op];
    const encoded = parsePath(path).pathname.split("/").map(encodeURIComponent).join("/");
    const reply: Reply = await this.service.call(method, `/webhdfs/v1${encoded}`, { op, ...query });
    if (reply.status === 200) {
      const answer = field ? parseJson(reply.text)?.[field] : reply.text === "" || undefined;
      if (answer !== undefined) return answer as T;
    }
    throw replyError(`${verb} ${path}`, reply);
  }

  /** Where to read or write. On a secure cluster the URL holds a token. */
  async locate(op: "OPEN" | "CREATE", path: string, query: Query): Promise<URL> {
    return new URL(await this.ask<string>(op, path, { ...query, noredirect: true }));
  }
}

async function ownToken(root: string, conf: Configuration): Promise<DelegationToken | undefined> {
  const tokens = tokensOfThisProcess().filter((token) => token.kind.includes("HDFS"));
  if (tokens.length === 0) return undefined;
  const service = await tokenServiceOf(root, conf);
  return tokens.find((token) => token.service === service);
}
