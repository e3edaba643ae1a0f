// Fetches what an attempt printed. Its node has that until the job has ended and the logs have been gathered on HDFS;
// then the history server does.
import type { Configuration } from "../../conf/configuration.js";
import { HadoopService, type Reply } from "../../fs/http/service.js";
import { managerOrigins } from "./addresses.js";
import { LOG_NAME } from "./layout.js";
import { type AttemptInfo, historyServer } from "./mapreduce-api.js";

/** Empty if there is none. */
export async function containerLog(attempt: AttemptInfo, jobIsOver: boolean, conf: Configuration): Promise<string> {
  if (!attempt.assignedContainerId) return "";
  const path = `containerlogs/${attempt.assignedContainerId}/${LOG_NAME}`;
  const origins = [`${new URL(managerOrigins(conf)[0]!).protocol}//${attempt.nodeHttpAddress}`];
  const node = new HadoopService({ name: "a NodeManager", origins, cure: "Try again once the job has ended." }, conf);
  const fromNode = node.call("GET", `/ws/v1/node/${path}`).then(contentsOf);
  if (!jobIsOver) return fromNode;
  return (
    (await fromNode.catch(() => "")) || contentsOf(await historyServer(conf).call("GET", `/ws/v1/history/${path}`))
  );
}

/** Both servers put the log between a header and a footer. */
function contentsOf({ text }: Reply): string {
  const [, length = 0, rest = ""] = /^LogLength:(\d+)\nLogContents:\n(.*)/ms.exec(text) ?? [];
  return Buffer.from(rest).toString("utf8", 0, Number(length));
}
