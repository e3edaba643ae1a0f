// What a test cluster consists of. Ports are fixed, because each cluster has a network of its own.

export interface Cluster {
  readonly version: string;
  /** The folder of Hadoop's jars. */
  readonly jars: string;
  /** The scratch folder, which is also HADOOP_HOME. */
  readonly home: string;
  readonly secure: boolean;
  readonly ha: boolean;
  readonly fullJit: boolean;
  /** Overrides for the site files. */
  readonly properties: Properties;
}

export type Properties = Record<string, string | number | boolean>;

export interface Daemon {
  readonly name: string;
  /** Below org.apache.hadoop. */
  readonly mainClass: string;
  /** Open once the daemon is up. */
  readonly port: number;
  /** What sets it apart from its twin. */
  readonly properties: Properties;
}

/** The daemons run as this user, so whoever runs the command has an ordinary user's rights. */
export const SUPERUSER = "hadoop";

export const NAME_NODES = [
  { id: "nn1", rpc: 8020, http: 9870, https: 9871 },
  { id: "nn2", rpc: 8120, http: 9970, https: 9971 },
] as const;

export const RESOURCE_MANAGERS = [
  { id: "rm1", firstRpc: 8030, http: 8088, https: 8090 },
  { id: "rm2", firstRpc: 8130, http: 8188, https: 8190 },
] as const;

export const HISTORY_SERVER = { http: 19888, https: 19890 } as const;

export function webUrl(cluster: Cluster, ports: { http: number; https: number }): string {
  return cluster.secure ? `https://localhost:${ports.https}` : `http://localhost:${ports.http}`;
}

export function daemonsOf({ home, ha, secure }: Cluster): Daemon[] {
  const web = secure ? "https" : "http";
  const nameNodes = NAME_NODES.slice(0, ha ? 2 : 1).map(({ id, rpc }) => ({
    name: id,
    mainClass: "hdfs.server.namenode.NameNode",
    port: rpc,
    properties: { "dfs.namenode.name.dir": `file://${home}/${id}`, ...(ha && { "dfs.ha.namenode.id": id }) },
  }));
  const resourceManagers = RESOURCE_MANAGERS.slice(0, ha ? 2 : 1).map((manager) => ({
    name: manager.id,
    mainClass: "yarn.server.resourcemanager.ResourceManager",
    port: manager[web],
    properties: { ...(ha && { "yarn.resourcemanager.ha.id": manager.id }) },
  }));
  const nodeManagers = [8040, 8140].map((firstPort, index) => ({
    name: `nm${index + 1}`,
    mainClass: "yarn.server.nodemanager.NodeManager",
    port: firstPort + 2,
    properties: {
      "yarn.nodemanager.localizer.address": `localhost:${firstPort}`,
      "yarn.nodemanager.address": `localhost:${firstPort + 1}`,
      [`yarn.nodemanager.webapp${secure ? ".https" : ""}.address`]: `localhost:${firstPort + 2}`,
      "mapreduce.shuffle.port": firstPort + 3,
      "yarn.nodemanager.local-dirs": `${home}/nm${index + 1}/local`,
      "yarn.nodemanager.log-dirs": `${home}/nm${index + 1}/logs`,
    },
  }));
  return [
    ...nameNodes,
    { name: "dn", mainClass: "hdfs.server.datanode.DataNode", port: 9867, properties: {} },
    ...resourceManagers,
    ...nodeManagers,
    { name: "jhs", mainClass: "mapreduce.v2.hs.JobHistoryServer", port: HISTORY_SERVER[web], properties: {} },
  ];
}
