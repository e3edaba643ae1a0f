// Holds the README and docs/ to the product: their code compiles and runs, their links resolve, and their properties exist.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { propertyReference } from "../scripts/property-reference.js";
import { packageFile } from "../src/base/package-files.js";
import { declaredProperties } from "../src/conf/properties/index.js";
import { howdah } from "./support/cli.js";
import { DOCS_RUNS } from "./support/docs-runs.js";
import { folderWith, readFolder } from "./support/files.js";

const pages = ["README.md", ...readdirSync(packageFile("docs")).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith(".md"))
  .map((page) => ({ page, text: readFileSync(packageFile(page), "utf8") }));

/** A block's first line may name its file, as in "// wordcount.ts". */
const blocks = pages.flatMap(({ page, text }) =>
  captures(text, /^```ts\n(.*?)^```/gms).map((code, index) => ({
    page,
    code,
    file: /^\/\/ ([\w.-]+\.ts)\b/.exec(code)?.[1] ?? `block-${index + 1}.ts`,
  })),
);

function captures(text: string, pattern: RegExp) {
  return [...text.matchAll(pattern)].map((match) => match[1]!);
}

function prose(text: string) {
  return text.replace(/^```.*?^```/gms, "");
}

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(path: string) {
  const headings = captures(prose(readFileSync(path, "utf8")), /^#+ (.*)/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function projectWith(files: Record<string, string>) {
  const folder = folderWith({ "package.json": '{ "type": "module" }', ...files });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile("."), join(folder, "node_modules/howdah"));
  return folder;
}

test("every ts block compiles", () => {
  const project = {
    extends: packageFile("tsconfig.json"),
    compilerOptions: { typeRoots: [packageFile("node_modules/@types")] },
    include: ["**/*.ts"],
  };
  const sources = Object.fromEntries(blocks.map(({ page, file, code }) => [`${basename(page, ".md")}/${file}`, code]));
  const folder = projectWith({ "tsconfig.json": JSON.stringify(project), ...sources });
  const tsc = spawnSync(packageFile("node_modules/.bin/tsc"), { cwd: folder, encoding: "utf8" });
  expect({ status: tsc.status, stdout: tsc.stdout }).toEqual({ status: 0, stdout: "" });
});

describe("every ts block runs", () => {
  test.for(blocks)("$page: $file", async ({ file, code }) => {
    const run = DOCS_RUNS[file];
    const folder = projectWith({ [file]: code, ...run?.files });
    if (!run) {
      buildSync({ absWorkingDir: folder, entryPoints: [file], outfile: "block.js" });
      const node = spawnSync(process.execPath, ["block.js"], { cwd: folder, encoding: "utf8" });
      expect(node.status, node.stdout + node.stderr).toBe(0);
      return;
    }
    let printed = "";
    for (const command of run.commands) {
      const { status, stdout, stderr } = await howdah(folder, command.split(" "));
      expect(status, stderr).toBe(0);
      printed += stdout;
    }
    const result = printed || Object.values(readFolder(join(folder, "out"))).join("");
    expect(result.replaceAll(`${folder}/`, "")).toBe(run.gives);
  });

  test("and no run has lost its block", () => {
    expect(blocks.map(({ file }) => file)).toEqual(expect.arrayContaining(Object.keys(DOCS_RUNS)));
  });
});

test("every relative link and anchor resolves", () => {
  const broken = pages.flatMap(({ page, text }) =>
    captures(prose(text), /\]\((?!\w+:)([^)]+)\)/g).flatMap((link) => {
      const [path, anchor] = link.split("#");
      const target = packageFile(path ? join(dirname(page), path) : page);
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every howdah.* property is declared", () => {
  const notProperties = ["howdah.key.shape", "howdah.value.shape", "howdah.log"];
  const known = new Set([...declaredProperties().keys(), ...notProperties]);
  const unknown = pages.flatMap(({ page, text }) =>
    captures(text, /(?<![\w/.])(?:-D)?(howdah(?:\.[\w-]+)+)/g).flatMap((name) =>
      known.has(name) ? [] : `${page}: ${name}`,
    ),
  );
  expect(unknown).toEqual([]);
});

test("`npm run docs:properties` has been run since the tables changed", () => {
  expect(readFileSync(packageFile("docs/properties.md"), "utf8")).toBe(propertyReference());
});
