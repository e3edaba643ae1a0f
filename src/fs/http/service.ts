// A Hadoop daemon's REST API: finds the active one among several addresses, and authenticates as the server asks.
// That is a delegation token if there is one, or else the user's name, or SPNEGO once the server demands it.
import type { IncomingHttpHeaders } from "node:http";
import { setTimeout } from "node:timers/promises";
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { hdfsProperties } from "../../conf/properties/hdfs.js";
import { userName } from "../path.js";
import { ConnectionError, send, type Timeouts } from "./request.js";
import { negotiate } from "./spnego.js";
import type { DelegationToken } from "./tokens.js";

export interface ServiceOptions {
  /** For messages, such as "the NameNode of hdfs://cluster". */
  readonly name: string;
  /** Such as "https://nn1:9871". */
  readonly origins: readonly string[];
  /** A sentence that says which settings to check if no address works. */
  readonly cure: string;
  readonly token?: DelegationToken;
  /** If the reply means "ask another, or ask later", the words for it, such as "is a standby". */
  unavailability?(reply: Reply): string | undefined;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface Reply {
  readonly origin: string;
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
}

export class HadoopService {
  private readonly timeouts: Timeouts;
  private readonly retryTime: number;
  /** By origin. A cookie saves a round of SPNEGO on every later call. */
  private readonly cookies = new Map<string, string>();
  private active = 0;
  private hasAnswered = false;

  constructor(
    private readonly options: ServiceOptions,
    conf: Configuration,
  ) {
    this.timeouts = {
      connect: conf.read(hdfsProperties.connectTimeout),
      silence: conf.read(hdfsProperties.answerTimeout),
    };
    this.retryTime = conf.read(hdfsProperties.retryTime);
  }

  /**
   * The active server's reply, whatever its status; redirects are not followed. `path` is percent-encoded already.
   * A call whose reply is lost is sent again, so it must be safe to repeat.
   */
  async call(method: string, path: string, query: Query = {}, json?: unknown): Promise<Reply> {
    const { name, origins, cure, unavailability } = this.options;
    const deadline = Date.now() + this.retryTime;
    const problems = new Map<string, string>();
    for (let attempt = 0, first = this.active; ; attempt++) {
      const index = (first + attempt) % origins.length;
      const origin = origins[index]!;
      try {
        const reply = await this.authenticated(method, this.url(origin, path, query), json);
        this.hasAnswered = true;
        const problem = unavailability?.(reply);
        if (!problem) {
          this.active = index;
          return reply;
        }
        problems.set(origin, `${origin} ${problem}`);
      } catch (error) {
        if (!(error instanceof ConnectionError)) throw error;
        problems.set(origin, error.message);
      }
      if (attempt + 1 < origins.length) continue;
      // A service that has never answered is more likely misaddressed than restarting, so it gets one more try only.
      const isHopeless = !this.hasAnswered && attempt >= origins.length;
      if (isHopeless || Date.now() >= deadline) {
        throw new HowdahError("UNREACHABLE", `Cannot reach ${name}: ${[...problems.values()].join("; ")}. ${cure}`);
      }
      await setTimeout(Math.min(50 * 2 ** attempt, 2000));
    }
  }

  private url(origin: string, path: string, query: Query): URL {
    const { token } = this.options;
    const identity = token ? { delegation: token.urlString } : { "user.name": userName() };
    const url = new URL(origin + path);
    for (const [name, value] of Object.entries({ ...query, ...identity })) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url;
  }

  private async authenticated(method: string, url: URL, json: unknown): Promise<Reply> {
    let reply = await this.exchange(method, url, json, { Cookie: this.cookies.get(url.origin) ?? "" });
    if (reply.status !== 401) return reply;
    if (!this.options.token && /negotiate/i.test(reply.headers["www-authenticate"] ?? "")) {
      reply = await this.exchange(method, url, json, { Authorization: await negotiate(url) });
      const cookie = reply.headers["set-cookie"]?.findLast((cookie) => cookie.startsWith("hadoop.auth="));
      if (cookie) this.cookies.set(url.origin, cookie.split(";")[0]!);
      const isRefused = reply.status === 401 || (reply.status === 403 && reply.text.includes("GSSException"));
      if (!isRefused) return reply;
    }
    throw new HowdahError(
      "NOT_AUTHENTICATED",
      `${url.origin} did not accept this user's credentials. howdah can offer a user name, a Kerberos ticket or a ` +
        "delegation token: run kinit again, and check that the clocks and the server's host name are right.",
    );
  }

  private async exchange(method: string, url: URL, json: unknown, credentials: Record<string, string>): Promise<Reply> {
    const body = Buffer.from(JSON.stringify(json) ?? "");
    const headers = {
      ...credentials,
      Accept: "application/json, text/plain;q=0.5",
      "Content-Length": body.length,
      ...(body.length > 0 && { "Content-Type": "application/json" }),
      // For clusters that have Hadoop's filter against cross-site requests switched on.
      "X-XSRF-Header": "howdah",
    };
    const response = await send({ method, url, headers, body: body.length > 0 ? [body] : undefined }, this.timeouts);
    return {
      origin: url.origin,
      status: response.status,
      headers: response.message.headers,
      text: await response.text(),
    };
  }
}
