// Moves a file's bytes to and from the DataNodes, and turns to another one when one fails.
import { setTimeout } from "node:timers/promises";
import { errorCode, HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { hdfsProperties } from "../../conf/properties/hdfs.js";
import { type Chunks, ConnectionError, type Response, send, type Timeouts } from "../http/request.js";
import type { Query } from "../http/service.js";
import { ipAddressOf } from "./addresses.js";
import { replyError } from "./errors.js";
import type { NameNode } from "./name-node.js";

/** One read or write of one file. */
export class Transfer {
  private readonly timeouts: Timeouts;
  private readonly retryTime: number;
  private readonly failedHosts = new Set<string>();
  /** When the present run of attempts without progress began, and how many it has had. */
  private stalledSince = Date.now();
  private failures = 0;

  constructor(
    private readonly nameNode: NameNode,
    private readonly path: string,
    conf: Configuration,
  ) {
    this.timeouts = {
      connect: conf.read(hdfsProperties.connectTimeout),
      silence: conf.read(hdfsProperties.dataTimeout),
    };
    this.retryTime = conf.read(hdfsProperties.retryTime);
  }

  /**
   * The bytes [start, end), of which those below `knownLength` must exist. After a break it calls `checkUnchanged`,
   * and goes on from the byte that it had reached.
   */
  async *download(
    start: number,
    end: number,
    knownLength: number,
    checkUnchanged: () => Promise<void>,
  ): AsyncIterable<Buffer> {
    for (let offset = start; ; await checkUnchanged()) {
      const from = offset;
      const url = await this.locate("OPEN", { offset, length: end === Infinity ? undefined : end - offset });
      try {
        const response = await send({ method: "GET", url }, this.timeouts);
        if (response.status !== 200) throw await this.refusal("read", url, response);
        for await (const chunk of response.chunks()) {
          offset += chunk.length;
          yield chunk;
        }
        if (offset >= Math.min(end, knownLength)) return;
        throw new ConnectionError(url, true, new Error(`stopped at byte ${offset}`));
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        if (offset > from) this.failures = 0;
        await this.prepareRetry("read", error);
      }
    }
  }

  /** Returns how many bytes were sent. Once it has begun on `chunks` it cannot try again. */
  async upload(chunks: Chunks, query: Query): Promise<number> {
    let length = 0;
    async function* body(): AsyncIterable<Uint8Array> {
      for await (const chunk of chunks) {
        length += chunk.length;
        yield chunk;
      }
    }
    for (;;) {
      try {
        await this.create(body(), query);
        return length;
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        if (error.wasConnected) throw await this.explainBreak(error, query);
        await this.prepareRetry("write", error);
      }
    }
  }

  private async create(body: Chunks, query: Query): Promise<void> {
    const url = await this.locate("CREATE", query);
    const headers = { "Content-Type": "application/octet-stream", "X-XSRF-Header": "howdah", Connection: "close" };
    const response = await send({ method: "PUT", url, headers, body }, this.timeouts);
    if (response.status !== 201) throw await this.refusal("write", url, response);
    await response.text();
  }

  /** A DataNode that refuses a file hangs up, which can cut off its reason. Offered no bytes, it gets to finish. */
  private async explainBreak(cause: ConnectionError, query: Query): Promise<Error> {
    try {
      if (cause.code) {
        await this.create([], query);
        await this.nameNode.ask("DELETE", this.path);
      }
    } catch (error) {
      const isLeftover = errorCode(error) === "EEXIST" || errorCode(error) === "EBUSY";
      if (error instanceof HowdahError && !isLeftover) return error;
    }
    return new HowdahError(
      "DATANODE_FAILED",
      `Cannot write ${this.path}: the DataNode at ${cause.message}. Check the folder's space quota, and try again.`,
      { cause },
    );
  }

  private async locate(op: "OPEN" | "CREATE", query: Query): Promise<URL> {
    if (this.failedHosts.size > 0) {
      try {
        return await this.nameNode.locate(op, this.path, { ...query, excludedatanodes: [...this.failedHosts].join() });
      } catch (error) {
        // No other DataNode can serve, so those that failed get another chance.
        if (errorCode(error) !== "HDFS_ERROR") throw error;
        this.failedHosts.clear();
      }
    }
    return this.nameNode.locate(op, this.path, query);
  }

  private async prepareRetry(verb: string, cause: ConnectionError): Promise<void> {
    if (this.failures === 0) this.stalledSince = Date.now();
    else if (Date.now() - this.stalledSince >= this.retryTime) {
      throw new HowdahError(
        "UNREACHABLE",
        `Cannot ${verb} ${this.path}: the DataNode at ${cause.message}. ` +
          "This machine must be able to reach the web port of every DataNode, under the name that the NameNode gives it.",
        { cause },
      );
    }
    this.failedHosts.add(await ipAddressOf(cause.url.hostname));
    await setTimeout(Math.min(50 * 2 ** this.failures++, 2000));
  }

  private async refusal(verb: string, { origin }: URL, response: Response): Promise<HowdahError> {
    return replyError(`${verb} ${this.path}`, { origin, status: response.status, text: await response.text() });
  }
}
