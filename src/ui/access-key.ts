// The secret that starts every address. Any user of a machine can connect to its loopback ports, and history is private.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../base/errors.js";
import { warn } from "../base/log.js";
import { PRIVATE, stateFolder } from "../history/layout.js";

const KEY = /^[0-9a-f]{24}$/;

/** It is kept from run to run, so that links and open pages outlive the server. */
export function accessKey(): string {
  const file = join(stateFolder(), "ui-key");
  const fresh = randomBytes(12).toString("hex");
  try {
    const saved = existsSync(file) ? readFileSync(file, "utf8").trim() : "";
    if (KEY.test(saved)) return saved;
    mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(file, `${fresh}\n`, PRIVATE);
  } catch (error) {
    warn(`Links will work only until this command ends, since their key cannot be kept: ${errorMessage(error)}`);
  }
  return fresh;
}

export function isAccessKey(text: string, key: string): boolean {
  return KEY.test(text) && timingSafeEqual(Buffer.from(text), Buffer.from(key));
}
