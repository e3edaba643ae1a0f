// Gets Node, and howdah with its libraries, onto HDFS. Each is stored once, under a hash of its contents, in the user's
// private staging area: nobody else can replace it, and NodeManagers keep it from one job to the next.
import { createHash, randomUUID } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { errorCode, HowdahError } from "../../base/errors.js";
import { packageFile } from "../../base/package-files.js";
import type { Configuration } from "../../conf/configuration.js";
import { clientProperties } from "../../conf/properties/client.js";
import { yarnProperties } from "../../conf/properties/yarn.js";
import type { FileSystem } from "../../fs/file-system.js";
import { fileSystemFor } from "../../fs/index.js";
import { isLocal, joinPath, parentPath, parsePath, qualify } from "../../fs/path.js";
import { ownedFolder, removeFolder, temporaryRoot } from "../../fs/scratch.js";
import type { JobPlan } from "../plan.js";

/** Every other dependency goes to the nodes. */
const CLIENT_ONLY = /^(esbuild|commander|log-update|fastest-levenshtein|speedscope|hono|@hono\/.*|@types\/.*)$/;
const NOT_NEEDED = /\.(map|[cm]?ts|md)$/;

export class SharedFiles {
  private readonly folder: string;
  private readonly user: string;
  private readonly conf: Configuration;

  constructor(
    private readonly fs: FileSystem,
    { stagingFolder, user, conf }: JobPlan,
  ) {
    this.folder = joinPath(parentPath(stagingFolder), "howdah");
    this.user = user;
    this.conf = conf;
  }

  /** Undefined if the nodes have their own. */
  async node(): Promise<string | undefined> {
    const { conf } = this;
    if (conf.read(yarnProperties.installedNode)) return undefined;
    const given = conf.read(yarnProperties.nodeBuild) ?? ownNode();
    const path = qualify(parsePath(given).scheme ? given : `file:${realpathOf(given)}`, conf);
    if (!isLocal(path)) return path;
    const source = await fileSystemFor(path, conf);
    const hash = createHash("sha256");
    for await (const chunk of source.read(path)) hash.update(chunk);
    return this.storeOnce(`node-${hash.digest("hex")}`, () => source.read(path));
  }

  /** A .tar.gz of howdah as it is installed here, without what only the client uses. */
  runtime(): Promise<string> {
    const own = [
      "package.json",
      ...readdirSync(packageFile("dist")).flatMap((name) => (name.endsWith(".js") ? `dist/${name}` : [])),
    ];
    const libraries = librariesOf(packageFile("."), "");
    const hash = createHash("sha256").update(JSON.stringify(libraries.map(({ place, version }) => [place, version])));
    for (const file of own) hash.update(readFileSync(packageFile(file)));
    return this.storeOnce(`runtime-${hash.digest("hex")}.tar.gz`, () => packRuntime(own, libraries));
  }

  private async makePrivateFolder(): Promise<void> {
    const { fs, folder, user } = this;
    await fs.mkdirs(folder, 0o700);
    const status = await fs.stat(folder);
    if (status?.owner === user && (status.mode & 0o022) === 0) return;
    throw new HowdahError(
      "NOT_PRIVATE",
      `Tasks run the Node in ${folder}, and others could replace it. Remove that folder.`,
    );
  }

  private async storeOnce(name: string, chunks: () => AsyncIterable<Uint8Array>): Promise<string> {
    const { fs, folder } = this;
    const path = joinPath(folder, name);
    await this.makePrivateFolder();
    if (await fs.stat(path)) return path;
    const partial = `${path}.${randomUUID()}`;
    try {
      await fs.write(partial, chunks(), {
        mode: 0o600,
        replication: this.conf.read(clientProperties.submitReplication),
      });
      await fs.rename(partial, path);
    } catch (error) {
      await fs.delete(partial);
      // Another client was quicker.
      if (errorCode(error) !== "EEXIST") throw error;
    }
    return path;
  }
}

function ownNode(): string {
  if (process.platform === "linux") return process.execPath;
  throw new HowdahError(
    "NODE_DOES_NOT_START",
    `This machine's Node is built for ${process.platform}, and a cluster runs Linux. Set ` +
      `${yarnProperties.nodeBuild.name} to a Linux build's bin/node, or ${yarnProperties.installedNode.name} ` +
      "to one that the nodes have.",
  );
}

function realpathOf(node: string): string {
  if (existsSync(node)) return realpathSync(node);
  throw new HowdahError("FILE_NOT_FOUND", `${yarnProperties.nodeBuild.name} names ${node}, which does not exist.`);
}

interface Library {
  readonly folder: string;
  readonly version: string;
  /** Its folder in the archive. */
  readonly place: string;
}

/** All that the package in `folder` needs, each library nested in the one that needs it. */
function librariesOf(folder: string, place: string, above: readonly string[] = []): Library[] {
  const manifestOf = (folder: string): { version: string; dependencies?: object } =>
    JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const { resolve } = createRequire(join(folder, "package.json"));
  const names = Object.keys(manifestOf(folder).dependencies ?? {});
  return names
    .filter((name) => !CLIENT_ONLY.test(name) && !above.includes(name))
    .flatMap((name) => {
      // A library's `exports` may hide its package.json from `resolve` itself.
      const candidates = resolve.paths(`${name}/package.json`)!.map((modules) => join(modules, name));
      const found = realpathSync(candidates.find((candidate) => existsSync(candidate)) ?? candidates[0]!);
      const library = { folder: found, version: manifestOf(found).version, place: join(place, "node_modules", name) };
      return [library, ...librariesOf(found, library.place, [...above, name])];
    });
}

async function* packRuntime(own: readonly string[], libraries: readonly Library[]): AsyncIterable<Buffer> {
  const target = ownedFolder(temporaryRoot("runtime"), randomUUID());
  try {
    for (const file of own) cpSync(packageFile(file), join(target, file));
    for (const { folder, place } of libraries) {
      const filter = (path: string): boolean => path !== join(folder, "node_modules") && !NOT_NEEDED.test(path);
      cpSync(folder, join(target, place), { recursive: true, dereference: true, filter });
    }
    const { Pack } = await import("tar");
    yield* new Pack({ cwd: target, gzip: true, portable: true, strict: true })
      .add("package.json")
      .add("dist")
      .add("node_modules")
      .end();
  } finally {
    removeFolder(target);
  }
}
