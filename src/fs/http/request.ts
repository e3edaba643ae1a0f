// One HTTP exchange, with a limit on every wait. It uses node:http because fetch reserves more address space than
// YARN allows a container. Authentication and failover are in service.ts.
import { once } from "node:events";
import type { ClientRequest, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { formatDuration } from "../../base/display.js";
import { errorCode, errorMessage } from "../../base/errors.js";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** In milliseconds. `silence` counts only while we wait for the server, never while it waits for us. */
export interface Timeouts {
  readonly connect: number;
  readonly silence: number;
}

export interface Request {
  readonly method: string;
  readonly url: URL;
  readonly headers?: OutgoingHttpHeaders;
  /** Not touched until the connection is open. */
  readonly body?: Chunks;
}

/** The server was not reached, or stopped answering. The message holds no URL, because a URL may hold a token. */
export class ConnectionError extends Error {
  readonly code: string | undefined;

  constructor(
    readonly url: Pick<URL, "origin" | "hostname">,
    readonly wasConnected: boolean,
    failure: unknown,
  ) {
    super(`${url.origin} ${describe(failure)}`);
    this.url = { origin: url.origin, hostname: url.hostname };
    this.code = errorCode(failure);
  }
}

const FAILURES: Record<string, string> = {
  ECONNREFUSED: "refused the connection",
  ECONNRESET: "broke the connection",
  EPIPE: "broke the connection",
  ENOTFOUND: "has an unknown host name",
  EAI_AGAIN: "has a host name that could not be looked up",
  EPROTO: "does not speak https",
  HPE_INVALID_CONSTANT: "does not speak http",
};

function describe(failure: unknown): string {
  const code = errorCode(failure) ?? "";
  if (/CERT|SIGNATURE/.test(code)) {
    return `has a certificate that is not trusted (${errorMessage(failure)}); NODE_EXTRA_CA_CERTS can name its issuer's`;
  }
  return FAILURES[code] ?? (code ? `failed with ${code}` : errorMessage(failure));
}

export class Response {
  readonly status: number;

  constructor(
    readonly message: IncomingMessage,
    private readonly url: URL,
    private readonly silence: number,
  ) {
    this.status = message.statusCode!;
  }

  /** Throws a ConnectionError if the body is cut short. Stopping early closes the connection. */
  async *chunks(): AsyncIterable<Buffer> {
    const iterator = this.message[Symbol.asyncIterator]();
    try {
      for (;;) {
        const next = await within(this.silence, iterator.next());
        if (next.done) return;
        yield next.value;
      }
    } catch (error) {
      throw new ConnectionError(this.url, true, error);
    } finally {
      this.message.destroy();
    }
  }

  async text(): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.chunks()) chunks.push(chunk);
    return Buffer.concat(chunks).toString();
  }
}

/** Resolves when the response starts, whatever its status. An error thrown by the body's source comes out as it is. */
export async function send({ method, url, headers, body }: Request, timeouts: Timeouts): Promise<Response> {
  const http = process.getBuiltinModule(url.protocol === "https:" ? "node:https" : "node:http");
  const request = http.request(url, { method, headers });
  const response = new Promise<IncomingMessage>((resolve, reject) =>
    request.on("response", resolve).on("error", reject),
  );
  let wasConnected = false;
  const wait = <T>(step: Promise<T>): Promise<T> =>
    within(wasConnected ? timeouts.silence : timeouts.connect, step).catch((error) => {
      throw new ConnectionError(url, wasConnected, error);
    });
  try {
    await wait(Promise.race([opened(request, url), response]));
    wasConnected = true;
    if (body) await upload(request, body, wait);
    request.end();
    return new Response(await wait(response), url, timeouts.silence);
  } catch (error) {
    request.destroy();
    throw error;
  }
}

async function opened(request: ClientRequest, url: URL): Promise<void> {
  const [socket] = await once(request, "socket");
  if (!request.reusedSocket) await once(socket, url.protocol === "https:" ? "secureConnect" : "connect");
}

/** Stops early if the server answers or hangs up, which it does to refuse the upload. */
async function upload(
  request: ClientRequest,
  body: Chunks,
  wait: (step: Promise<void>) => Promise<void>,
): Promise<void> {
  let isOver = false;
  let proceed = (): void => {};
  for (const event of ["response", "close"]) {
    request.once(event, () => {
      isOver = true;
      proceed();
    });
  }
  for await (const chunk of body) {
    if (isOver) return;
    // The source may reuse its buffer, so the next chunk is not asked for until the system has taken this one.
    await wait(
      new Promise((resolve) => {
        proceed = resolve;
        request.write(chunk, () => resolve());
      }),
    );
  }
}

function within<T>(milliseconds: number, step: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const expire = (): void => reject(new Error(`did not answer within ${formatDuration(milliseconds)}`));
    // If this thread was busy all that time, the answer may be waiting: let the event loop look first.
    const timer = setTimeout(() => setImmediate(expire), milliseconds);
    step.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
