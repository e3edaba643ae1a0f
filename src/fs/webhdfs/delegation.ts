// The delegation tokens that a job takes with it to a secure cluster.
import type { Configuration } from "../../conf/configuration.js";
import { hdfsProperties } from "../../conf/properties/hdfs.js";
import type { DelegationToken } from "../http/tokens.js";
import { isLocal, rootPath } from "../path.js";
import { webHdfsFor } from "./webhdfs.js";

/**
 * One token for each file system that holds any of the qualified `paths`; none on a cluster without Kerberos.
 * `renewer` is the ResourceManager's principal.
 */
export async function delegationTokens(
  paths: string[],
  renewer: string,
  conf: Configuration,
): Promise<DelegationToken[]> {
  if (conf.read(hdfsProperties.authentication) !== "kerberos") return [];
  const roots = new Set(paths.filter((path) => !isLocal(path)).map(rootPath));
  return Promise.all([...roots].map(async (root) => (await webHdfsFor(root, conf)).delegationToken(renewer)));
}
