// The delegation tokens that a job takes with it to a secure cluster.
import type { Configuration } from "../../conf/configuration.js";
import type { DelegationToken } from "../http/tokens.js";
import { isLocal, rootPath } from "../path.js";
import { webHdfsFor } from "./webhdfs.js";

/**
 * One token for each file system that holds any of the qualified `paths`; none for a file system without Kerberos.
 * `renewer` is the ResourceManager's principal.
 */
export async function delegationTokens(
  paths: string[],
  renewer: string,
  conf: Configuration,
): Promise<DelegationToken[]> {
  const roots = new Set(paths.filter((path) => !isLocal(path)).map(rootPath));
  const tokens = await Promise.all(
    [...roots].map(async (root) => (await webHdfsFor(root, conf)).delegationToken(renewer)),
  );
  return tokens.filter((token) => token !== undefined);
}
