import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { buffer, text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { delegationTokens } from "../../../src/fs/webhdfs/delegation.js";
import { webHdfsFor } from "../../../src/fs/webhdfs/webhdfs.js";
import { howdah } from "../../support/cli.js";
import { fileSystemContract } from "../../support/file-system-contract.js";
import { folderWith } from "../../support/files.js";
import { tokenFileWith } from "../../support/tokens.js";
import { daemon, hadoop, hadoopAsSuperuser, hadoopWith, hdfsFolder } from "../support.js";

const NO_TICKET = { KRB5CCNAME: "FILE:/nonexistent" };

describe("hdfs:// with Kerberos, https and a standby listed first", () => fileSystemContract(() => hdfsFolder()));

test("the ticket says who the user is, not HADOOP_USER_NAME", async () => {
  const { conf, fs, folder } = await hdfsFolder();
  await howdah(".", ["fs", "mkdir", `${folder}/new`], { HADOOP_USER_NAME: "hadoop" });
  expect((await fs.stat(`${folder}/new`))?.owner).toBe(userInfo().username);
  expect(await (await webHdfsFor(folder, conf)).user()).toBe(userInfo().username);
});

test("without a ticket, says to run kinit", async () => {
  const { status, stderr } = await howdah(".", ["fs", "ls", "/"], NO_TICKET);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: .* asks for Kerberos, and there is no ticket .* Run kinit.*\n$/);
});

test("says how to trust an unknown certificate", async () => {
  const { stderr } = await howdah(".", ["fs", "ls", "/"], { NODE_EXTRA_CA_CERTS: "" });
  expect(stderr).toMatch(/certificate that is not trusted.*NODE_EXTRA_CA_CERTS/);
});

test("says so when http meets an https port", async () => {
  const { stderr } = await howdah(".", ["fs", "ls", "webhdfs://localhost:9971/"]);
  expect(stderr).toMatch(/Cannot reach .* the NameNode's http port/);
});

test("a token from Hadoop's own tool stands in for the ticket, and is never shown", async () => {
  const { folder } = await hdfsFolder();
  const local = folderWith({ file: "by token" });
  const tokenFile = `${local}/tokens`;
  await hadoop("org.apache.hadoop.hdfs.tools.DelegationTokenFetcher", tokenFile);
  const asTask = { ...NO_TICKET, HADOOP_TOKEN_FILE_LOCATION: tokenFile };
  expect(await howdah(local, ["fs", "put", "file", folder], asTask)).toMatchObject({ status: 0 });
  expect(await howdah(local, ["fs", "cat", `${folder}/file`], asTask)).toMatchObject({ stdout: "by token" });

  await hadoop("org.apache.hadoop.hdfs.tools.DelegationTokenFetcher", "--cancel", tokenFile);
  const { status, stderr } = await howdah(local, ["fs", "cat", `${folder}/file`], asTask);
  expect(status).toBe(1);
  expect(stderr).toMatch(/delegation token has expired or was cancelled/);
  expect(stderr).not.toMatch(/[\w-]{60}/);
});

test("gets one token for a job's paths, which Hadoop's Java client accepts", async () => {
  const { conf, fs, folder } = await hdfsFolder();
  await fs.write(`${folder}/file`, [Buffer.from("for Java")], { mode: 0o600 });
  const tokens = await delegationTokens([folder, `${folder}/file`, "/local"], "hadoop/localhost@HOWDAH.TEST", conf);
  expect(tokens).toMatchObject([{ kind: "HDFS_DELEGATION_TOKEN", service: "ha-hdfs:cluster" }]);

  const tokenFile = `${folderWith()}/tokens`;
  writeFileSync(tokenFile, tokenFileWith(tokens[0]!.urlString));
  const asTask = { ...NO_TICKET, HADOOP_TOKEN_FILE_LOCATION: tokenFile };
  expect(await hadoopWith(asTask, "fs", "-cat", `${folder}/file`)).toBe("for Java");
});

test("carries on when the active NameNode crashes and the standby takes over", async () => {
  const { fs, folder } = await hdfsFolder({ "howdah.http.retry-time": "120s" });
  const content = randomBytes(100_000);
  await fs.write(`${folder}/before`, [content]);
  await daemon("kill", "nn2");
  try {
    const during = Promise.all([
      buffer(fs.read(`${folder}/before`)),
      fs.write(`${folder}/after`, [Buffer.from("new")]),
    ]);
    await hadoopAsSuperuser("haadmin", "-transitionToActive", "nn1", "--forceactive");
    expect((await during)[0].equals(content)).toBe(true);
    expect(await text(fs.read(`${folder}/after`))).toBe("new");
  } finally {
    await daemon("start", "nn2");
  }
  // Back again, this time with both running: the client learns of it from the old active's refusal.
  await hadoopAsSuperuser("haadmin", "-transitionToStandby", "nn1");
  await hadoopAsSuperuser("haadmin", "-transitionToActive", "nn2");
  await hadoopAsSuperuser("dfsadmin", "-safemode", "wait");
  expect(await text(fs.read(`${folder}/after`))).toBe("new");
});
