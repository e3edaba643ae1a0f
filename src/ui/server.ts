// The web server: who may ask, and the prebuilt pages. The data that they fetch is in api.ts.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import type { AddressInfo, Server } from "node:net";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { getMimeType } from "hono/utils/mime";
import { errorCode, errorMessage, HowdahError } from "../base/errors.js";
import { packageFile } from "../base/package-files.js";
import type { Configuration } from "../conf/configuration.js";
import { HistoryStore } from "../history/store.js";
import { accessKey, isAccessKey } from "./access-key.js";
import { api } from "./api.js";

const LOOPBACK = "127.0.0.1";
/** With any port, since a tunnel may end at another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const SELF = ["'self'"];
const NONE = ["'none'"];
const CONTENT_SECURITY_POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  imgSrc: SELF,
  connectSrc: SELF,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  requireTrustedTypesFor: ["'script'"],
};

export async function serveHistory(
  conf: Configuration,
  port: number,
): Promise<{ server: Server; url: string; folder: string }> {
  const store = HistoryStore.of(conf);
  const key = accessKey();
  const app = new Hono()
    .use(secureHeaders({ contentSecurityPolicy: CONTENT_SECURITY_POLICY, strictTransportSecurity: false }))
    .use(guard(key))
    .get(`/${key}`, (c) => c.redirect(`/${key}/`))
    .route(`/${key}/api`, api(store))
    .route(`/${key}/`, pages());
  const server = serve({ fetch: app.fetch, hostname: LOOPBACK, port });
  await once(server, "listening").catch((cause) => {
    const why = errorCode(cause) === "EADDRINUSE" ? "is in use" : `cannot be opened (${errorMessage(cause)})`;
    const message = `Port ${port} ${why}. Choose another with --port, or any free one with --port 0.`;
    throw new HowdahError("PORT_UNAVAILABLE", message, { cause });
  });
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${key}/`;
  return { server, url, folder: store.folder };
}

/** The Host header keeps out web sites whose names resolve to this machine, and the key keeps out its other users. */
function guard(key: string): MiddlewareHandler {
  return async (c, next) => {
    c.header("Cache-Control", "no-store");
    if (!LOOPBACK_HOST.test(c.req.header("Host") ?? "")) {
      return c.text(`These pages are served only as ${LOOPBACK} or localhost.\n`, 403);
    }
    if (!isAccessKey(c.req.path.split("/")[1] ?? "", key)) {
      return c.text("Job history is private. Open the whole address that `howdah ui` printed.\n", 403);
    }
    return next();
  };
}

/** Each file has a route of its own, so that no request is ever turned into a path. */
function pages(): Hono {
  const folder = packageFile("dist/ui");
  const app = new Hono();
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), "utf8");
    app.get(name === "index.html" ? "/" : `/${name}`, (c) => c.body(text, 200, { "Content-Type": getMimeType(name)! }));
  }
  return app;
}
