// The properties of the WebHDFS client, and of the HTTP client that it shares with YARN.
import { booleanProperty, durationProperty, enumProperty, floatProperty, stringProperty } from "../property.js";

export const hdfsProperties = {
  httpPolicy: enumProperty("dfs.http.policy", "HTTP_ONLY", "`hdfs://` paths use https if this is HTTPS_ONLY.", {
    choices: ["HTTP_ONLY", "HTTPS_ONLY", "HTTP_AND_HTTPS"],
  }),
  httpAddress: stringProperty(
    "dfs.namenode.http-address",
    "0.0.0.0:9870",
    "The NameNode's web address; 0.0.0.0 stands for the path's host. With failover, add `.NAMESERVICE.ID` to the name.",
  ),
  httpsAddress: stringProperty("dfs.namenode.https-address", "0.0.0.0:9871", "The same for https."),
  trashInterval: floatProperty(
    "fs.trash.interval",
    0,
    "Above 0, here or on the NameNode, `howdah fs rm` moves files on HDFS to the trash.",
    { min: 0 },
  ),
  authentication: enumProperty(
    "hadoop.security.authentication",
    "simple",
    "With `kerberos`, jobs take delegation tokens with them.",
    { choices: ["simple", "kerberos"] },
  ),
  tokenServiceUsesIp: booleanProperty(
    "hadoop.security.token.service.use_ip",
    true,
    "Whether a delegation token names its NameNode by IP address or by host name.",
  ),
  connectTimeout: durationProperty(
    "dfs.webhdfs.socket.connect-timeout",
    "10s",
    "How long a connection may take to open.",
    {
      min: 1,
      differs: "Hadoop waits 60 s, which is long to learn of a wrong address.",
    },
  ),
  dataTimeout: durationProperty("dfs.webhdfs.socket.read-timeout", "60s", "How long a DataNode may stay silent.", {
    min: 1,
  }),
  answerTimeout: durationProperty(
    "howdah.http.answer-timeout",
    "25s",
    "How long a NameNode, ResourceManager or history server may stay silent before the next one is asked.",
    { min: 1 },
  ),
  retryTime: durationProperty(
    "howdah.http.retry-time",
    "30s",
    "How long to keep trying while a service restarts or fails over.",
  ),
};
