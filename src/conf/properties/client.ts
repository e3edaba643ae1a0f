// The properties that say where a job runs and what travels with it. The generic options set most of them.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: Configuration expands these variables
import { byteSizeProperty, enumProperty, intProperty, listProperty, stringProperty } from "../property.js";

export const clientProperties = {
  defaultFs: stringProperty("fs.defaultFS", "file:///", "The file system of paths that name none. `-fs` sets it."),
  framework: enumProperty("mapreduce.framework.name", "local", "Where jobs run: on this machine, or on a cluster.", {
    choices: ["local", "yarn"],
  }),
  tmpDir: stringProperty("hadoop.tmp.dir", "/tmp/hadoop-${user.name}", "The parent of other temporary folders."),
  files: listProperty("tmpfiles", [], "Files for the distributed cache, as URIs. `-files` sets it."),
  archives: listProperty("tmparchives", [], "Archives for the distributed cache, as URIs. `-archives` sets it."),
  libjars: listProperty("tmpjars", [], "Packages that travel beside the bundle, as URIs. `-libjars` sets it."),
  submitReplication: intProperty(
    "mapreduce.client.submit.file.replication",
    10,
    "How many copies HDFS keeps of the bundle and of each side file.",
    { min: 1 },
  ),
  archiveMaxBytes: byteSizeProperty("howdah.cache.archive.max-bytes", "8g", "The most that one archive may unpack to."),
  archiveMaxEntries: intProperty(
    "howdah.cache.archive.max-entries",
    500_000,
    "The most files, folders and links that one archive may hold.",
    { min: 0 },
  ),
  sensitiveKeys: listProperty(
    "hadoop.security.sensitive-config-keys",
    [
      "secret$",
      "password$",
      "ssl.keystore.pass$",
      "fs.s3a.server-side-encryption.key",
      "fs.s3a.*.server-side-encryption.key",
      "fs.s3a.encryption.algorithm",
      "fs.s3a.encryption.key",
      "fs.s3a.encryption.context",
      "fs.s3a.secret.key",
      "fs.s3a.*.secret.key",
      "fs.s3a.session.key",
      "fs.s3a.*.session.key",
      "fs.s3a.session.token",
      "fs.s3a.*.session.token",
      "fs.azure.account.key.*",
      "fs.azure.oauth2.*",
      "fs.adl.oauth2.*",
      "fs.gs.encryption.*",
      "fs.gs.proxy.*",
      "fs.gs.auth.*",
      "credential$",
      "oauth.*secret",
      "oauth.*password",
      "oauth.*token",
      "hadoop.security.sensitive-config-keys",
    ],
    "Regular expressions for the names whose values are masked in listings and in job history.",
  ),
  redactedProperties: listProperty("mapreduce.job.redacted-properties", [], "More names to mask, written in full."),
};
