// What a secure cluster adds: an MIT Kerberos realm, a certificate for https, and the properties that use them.

import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Cluster, type Properties, SUPERUSER } from "./cluster.js";
import { run, startDaemon, writeDaemonScript } from "./processes.js";

const REALM = "HOWDAH.TEST";
const KDC_PORT = 8800;
const STORE_PASSWORD = "test-only";

/** Starts the KDC and sets the environment, so that the command has a ticket and trusts the certificate. */
export async function setUpSecurity({ home, jars }: Cluster): Promise<void> {
  const folder = join(home, "security");
  mkdirSync(folder);
  writeFileSync(join(folder, "cookie-secret"), randomUUID());
  await Promise.all([startRealm(folder), makeCertificate(folder), compileOwnerCheck(jars, home)]);
}

/** The environment of a command that acts as HDFS's superuser. */
export function superuserEnvironment({ home }: Cluster): NodeJS.ProcessEnv {
  return { HADOOP_USER_NAME: SUPERUSER, KRB5CCNAME: `FILE:${home}/security/superuser.tickets` };
}

async function startRealm(folder: string): Promise<void> {
  const conf = join(folder, "krb5.conf");
  writeFileSync(
    conf,
    `[libdefaults]
default_realm = ${REALM}
dns_canonicalize_hostname = false
qualify_shortname = ""
[realms]
${REALM} = {
  kdc = 127.0.0.1:${KDC_PORT}
  kdc_listen = 127.0.0.1:${KDC_PORT}
  kdc_tcp_listen = 127.0.0.1:${KDC_PORT}
  database_name = ${folder}/principals
  key_stash_file = ${folder}/stash
}
`,
  );
  Object.assign(process.env, { KRB5_CONFIG: conf, KRB5_KDC_PROFILE: conf, KRB5CCNAME: `FILE:${folder}/user.tickets` });
  await run("kdb5_util", ["create", "-s", "-P", randomUUID()]);

  // Containers run as this machine's user, and the shuffle service checks that their files belong to the job's owner.
  const user = userInfo().username;
  const keytab = join(folder, "keytab");
  for (const principal of [`${SUPERUSER}/localhost`, "HTTP/localhost", user]) {
    await run("kadmin.local", ["add_principal", "-randkey", principal]);
    await run("kadmin.local", ["ktadd", "-k", keytab, principal]);
  }
  writeDaemonScript("kdc", KDC_PORT, ["krb5kdc", "-n"]);
  await startDaemon("kdc");
  await run("kinit", ["-k", "-t", keytab, user]);
  await run("kinit", ["-k", "-t", keytab, "-c", join(folder, "superuser.tickets"), `${SUPERUSER}/localhost`]);
}

async function makeCertificate(folder: string): Promise<void> {
  const key = join(folder, "key.pem");
  const certificate = join(folder, "certificate.pem");
  const request =
    "req -x509 -nodes -newkey rsa:2048 -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1";
  await run("openssl", [...request.split(" "), "-keyout", key, "-out", certificate]);
  const store = ["-out", join(folder, "store.p12"), "-passout", `pass:${STORE_PASSWORD}`];
  await run("openssl", ["pkcs12", "-export", "-inkey", key, "-in", certificate, ...store]);
  Object.assign(process.env, { NODE_EXTRA_CA_CERTS: certificate, CURL_CA_BUNDLE: certificate });
}

async function compileOwnerCheck(jars: string, home: string): Promise<void> {
  const source = fileURLToPath(new URL("SecureIOUtils.java", import.meta.url));
  await run("javac", [
    "-J-XX:TieredStopAtLevel=1",
    "-proc:none",
    "-cp",
    `${jars}/*`,
    "-d",
    join(home, "patch"),
    source,
  ]);
}

export function securityProperties({ home }: Cluster): Properties {
  const folder = join(home, "security");
  const keytab = join(folder, "keytab");
  const daemon = `${SUPERUSER}/_HOST@${REALM}`;
  const web = `HTTP/_HOST@${REALM}`;
  const stores = ["server.keystore", "server.truststore", "client.truststore"].flatMap((store) => [
    [`ssl.${store}.location`, join(folder, "store.p12")],
    [`ssl.${store}.password`, STORE_PASSWORD],
    [`ssl.${store}.type`, "pkcs12"],
  ]);
  const logins = ["yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory"].flatMap((service) => [
    [`${service}.principal`, daemon],
    [`${service}.keytab`, keytab],
  ]);
  return {
    ...Object.fromEntries([...stores, ...logins]),
    "hadoop.security.authentication": "kerberos",
    // Containers do not read our krb5.conf, so the default rule, which needs the realm's name, would fail there.
    "hadoop.security.auth_to_local": "RULE:[1:$1] RULE:[2:$1]",
    "hadoop.http.filter.initializers": "org.apache.hadoop.security.AuthenticationFilterInitializer",
    "hadoop.http.authentication.type": "kerberos",
    "hadoop.http.authentication.kerberos.principal": web,
    "hadoop.http.authentication.kerberos.keytab": keytab,
    "hadoop.http.authentication.signature.secret.file": join(folder, "cookie-secret"),
    "dfs.namenode.kerberos.principal": daemon,
    "dfs.namenode.keytab.file": keytab,
    "dfs.datanode.kerberos.principal": daemon,
    "dfs.datanode.keytab.file": keytab,
    "dfs.web.authentication.kerberos.principal": web,
    "dfs.block.access.token.enable": true,
    "dfs.data.transfer.protection": "authentication",
    "dfs.http.policy": "HTTPS_ONLY",
    "yarn.http.policy": "HTTPS_ONLY",
    "mapreduce.jobhistory.http.policy": "HTTPS_ONLY",
  };
}
