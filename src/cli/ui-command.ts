// `howdah ui`: serves the job history's pages until it is interrupted.
import { once } from "node:events";
import type { Command } from "commander";
import { printMessage } from "../base/log.js";
import type { Configuration } from "../conf/configuration.js";
import { InvalidArgumentError } from "./commander.js";

/** That of Hadoop's JobHistoryServer. */
const DEFAULT_PORT = 19888;

export function addUiCommand(program: Command, conf: Configuration): void {
  program
    .command("ui")
    .description("show this machine's job history in a browser")
    .option("--port <PORT>", "the port on 127.0.0.1, or 0 for any free one", parsePort, DEFAULT_PORT)
    .action(async ({ port }: { port: number }) => {
      const { serveHistory } = await import("../ui/server.js");
      const { server, url, folder } = await serveHistory(conf, port);
      printMessage(`Showing the jobs in ${folder}. Press Ctrl-C to stop.\n`);
      process.stdout.write(`${url}\n`);
      await once(server, "close");
    });
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}
