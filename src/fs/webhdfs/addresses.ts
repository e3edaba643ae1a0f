// Finds the NameNodes' web addresses behind hdfs://, webhdfs:// and swebhdfs:// paths, as the site files give them.
import { lookup } from "node:dns/promises";
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { clientProperties } from "../../conf/properties/client.js";
import { hdfsProperties } from "../../conf/properties/hdfs.js";
import { parseList } from "../../conf/values.js";
import { parsePath } from "../path.js";

const RPC_ADDRESS = "dfs.namenode.rpc-address";
const DEFAULT_PORTS: Record<string, string> = { hdfs: "8020", webhdfs: "9870", swebhdfs: "9871" };

/** The origins of the NameNodes that serve `root`, and the setting to check if they are wrong. */
export function nameNodesOf(root: string, conf: Configuration): { origins: string[]; cure: string } {
  const { scheme, authority } = parsePath(root);
  const { host, port } = hostAndPort(authority, root);
  const isHttps = scheme === "hdfs" ? conf.read(hdfsProperties.httpPolicy) === "HTTPS_ONLY" : scheme === "swebhdfs";
  const property = isHttps ? hdfsProperties.httpsAddress : hdfsProperties.httpAddress;
  const protocol = isHttps ? "https" : "http";
  const suffixes = suffixesOf(authority, conf);
  if (scheme !== "hdfs" && suffixes.length === 0) {
    const cure = `Check that HDFS is running, and that the path names the NameNode's ${protocol} port.`;
    return { origins: [`${protocol}://${host}:${port || DEFAULT_PORTS[scheme]}`], cure };
  }

  const isDefaultFs = parsePath(conf.read(clientProperties.defaultFs)).authority === authority;
  const origins = (suffixes.length > 0 ? suffixes : [""]).map((suffix) => {
    const own = suffix || isDefaultFs ? conf.get(property.name + suffix) : undefined;
    const web = hostAndPort(own ?? conf.read(property), property.name + suffix);
    const rpc = suffix && conf.get(RPC_ADDRESS + suffix);
    const rpcHost = rpc ? hostAndPort(rpc, RPC_ADDRESS + suffix).host : host;
    return `${protocol}://${own && web.host !== "0.0.0.0" ? web.host : rpcHost}:${web.port}`;
  });
  const cure =
    "Check that HDFS is running, and that HADOOP_CONF_DIR holds the cluster's own files: " +
    `the address comes from ${property.name} and dfs.http.policy.`;
  return { origins, cure };
}

/** The name by which Hadoop's Java client looks for the token of `root`. */
export async function tokenServiceOf(root: string, conf: Configuration): Promise<string> {
  const { scheme, authority } = parsePath(root);
  if (conf.get(`dfs.ha.namenodes.${authority}`)) return `ha-${scheme}:${authority}`;
  const { host, port } = hostAndPort(authority, root);
  const name = conf.read(hdfsProperties.tokenServiceUsesIp) ? await ipAddressOf(host) : host.toLowerCase();
  return `${name}:${port || DEFAULT_PORTS[scheme]}`;
}

/** An unknown name stays as it is: the connection that follows will report it. */
export async function ipAddressOf(host: string): Promise<string> {
  return (await lookup(host, { family: 4 }).catch(() => undefined))?.address ?? host;
}

/** What follows the address properties' names for this authority: ".NAMESERVICE" or ".NAMESERVICE.ID" for each. */
function suffixesOf(authority: string, conf: Configuration): string[] {
  const suffixes = (nameservice: string): string[] => {
    const ids = parseList(conf.get(`dfs.ha.namenodes.${nameservice}`, ""));
    return ids.length > 0 ? ids.map((id) => `.${nameservice}.${id}`) : [`.${nameservice}`];
  };
  const nameservices = parseList(conf.get("dfs.nameservices", ""));
  if (nameservices.includes(authority)) return suffixes(authority);
  return nameservices.flatMap(suffixes).filter((suffix) => conf.get(RPC_ADDRESS + suffix)?.trim() === authority);
}

function hostAndPort(address: string, source: string): { host: string; port: string } {
  const [, host, port = ""] = /^([\w.-]+|\[[\da-f:]+\])(?::(\d+))?$/i.exec(address.trim()) ?? [];
  if (host && URL.canParse(`http://${host}:${port}`)) return { host, port };
  throw new HowdahError(
    "INVALID_PATH",
    `${source} names no NameNode as host:port. Write hdfs://host:port/path, or set HADOOP_CONF_DIR to the cluster's files.`,
  );
}
