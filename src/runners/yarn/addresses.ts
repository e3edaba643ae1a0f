// Where the ResourceManagers, the history server and the staging area are, as the site files give them.
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import { isLocal, qualify } from "../../fs/path.js";

/** Such as "https://rm1:8090". */
export function managerOrigins(conf: Configuration): string[] {
  const { httpPolicy, managerHost, managerHttp, managerHttps, hasFailover, managerIds } = yarnProperties;
  const isHttps = conf.read(httpPolicy) === "HTTPS_ONLY";
  const ids = conf.read(hasFailover) ? conf.read(managerIds) : [];
  return (ids.length > 0 ? ids.map((id) => `.${id}`) : [""]).map((suffix) => {
    const web = (isHttps ? managerHttps : managerHttp).name + suffix;
    // -jt sets only the address for RPC.
    const rpcHost = conf.get(`yarn.resourcemanager.address${suffix}`)?.trim().replace(/:\d+$/, "");
    const host = rpcHost ?? conf.get(managerHost.name + suffix, conf.read(managerHost)).trim();
    return originOf(
      isHttps,
      conf
        .get(web, `${host}:${isHttps ? 8090 : 8088}`)
        .trim()
        .replace(/^0\.0\.0\.0/, host),
      web,
    );
  });
}

/** Where application masters' pages are served. */
export function proxyOrigins(conf: Configuration): string[] {
  const { httpPolicy, webProxy } = yarnProperties;
  const address = conf.read(webProxy);
  return address ? [originOf(conf.read(httpPolicy) === "HTTPS_ONLY", address, webProxy.name)] : managerOrigins(conf);
}

export function historyOrigin(conf: Configuration): string {
  const isHttps = conf.read(yarnProperties.historyHttpPolicy) === "HTTPS_ONLY";
  const property = isHttps ? yarnProperties.historyHttps : yarnProperties.historyHttp;
  return originOf(isHttps, conf.read(property), property.name);
}

/** Qualified. */
export function stagingRootOf(conf: Configuration): string {
  const root = qualify(conf.read(yarnProperties.stagingRoot), conf);
  if (!isLocal(root)) return root;
  throw new HowdahError(
    "CANNOT_RUN_THERE",
    "A job on YARN is staged on HDFS, but fs.defaultFS is this machine's file system. " +
      "Set HADOOP_CONF_DIR to the cluster's files, or give -fs hdfs://host:port.",
  );
}

function originOf(isHttps: boolean, address: string, property: string): string {
  const origin = `${isHttps ? "https" : "http"}://${address}`;
  if (/^[^/@]+:\d+$/.test(address) && URL.canParse(origin)) return origin;
  throw new HowdahError("CONF_BAD_VALUE", `"${address}" is not a web address. Set ${property} to host:port.`);
}
