import { execFile } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, test } from "vitest";
import { Configuration } from "../../conf/configuration.js";
import { launcherScript } from "./launcher.js";

test.each(["mapreduce.pipes.command.port", "mapreduce_pipes_command_port"])(
  "if Node dies before it connects, the launcher ends the JVM's wait at %s",
  async (variable) => {
    const conf = new Configuration();
    conf.set("howdah.yarn.node.installed", "/it's not here/node");
    const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
    await once(server, "listening");
    const env = { ...process.env, [variable]: String((server.address() as AddressInfo).port) };
    const launcher = execFile("/bin/bash", ["-c", launcherScript(conf)], { env });
    const [[status]] = await Promise.all([once(launcher, "exit"), once(server, "connection")]);
    server.close();
    expect(status).toBe(1);
  },
);
