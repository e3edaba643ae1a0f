import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { siteXml } from "../../test/support/configuration.js";
import { folderWith } from "../../test/support/files.js";
import { warn } from "../base/log.js";
import { Configuration } from "./configuration.js";
import { parseConfigurationXml } from "./xml-reader.js";
import { configurationXml } from "./xml-writer.js";

vi.mock("../base/log.js");
afterEach(() => vi.clearAllMocks());

function load(xml, others = {}) {
  const conf = new Configuration(false);
  conf.addResource(join(folderWith({ "a.xml": xml, ...others }), "a.xml"));
  return conf;
}

const including = (...hrefs) =>
  `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">${hrefs.map((href) => `<xi:include href="${href}"/>`).join("")}</configuration>`;

test("any value that is written reads back unchanged", () => {
  const unit = fc.oneof(
    fc.constantFrom(..."\r\n\t\x01\x85\u2028<>&]'\" "),
    fc.string({ unit: "grapheme", maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.dictionary(fc.stringMatching(/^[a-z<&.]+$/), fc.string({ unit })), (properties) => {
      expect(parseConfigurationXml(Buffer.from(configurationXml(properties)), "job.xml")).toEqual(properties);
    }),
  );
});

test("writeXml keeps variables and final marks", () => {
  let xml = "";
  load(siteXml({ a: "${b}", b: "B!" })).writeXml({ write: (text) => (xml += text) });
  const conf = load(xml);
  expect([...conf].flat()).toEqual(["a", "${b}", "b", "B"]);
  expect([...conf.getFinalParameters()]).toEqual(["b"]);
});

test.each(["\0", "\ud800"])("a value that XML cannot hold is refused", (value) => {
  expect(() => configurationXml({ a: value })).toThrow(/a holds a character that XML cannot store/);
});

test.each([
  ["a bare ampersand", siteXml({ a: "1", b: "x & y", c: "1", d: "x;" }), /a\.xml:3: This is not well-formed/],
  ["a tag left open", "<configuration>\n<property>\n</configuration>", /a\.xml:3: This is not well-formed/],
  ["a misspelled value", "<property>\n<name>a</name>\n<vaule>1</vaule></property>", /a\.xml:3: <vaule> is not part/],
  ["a name outside a property", "<configuration><name>a</name></configuration>", /belong in <property>/],
  ["bytes of another encoding", Buffer.from(siteXml({ a: "é" }), "latin1"), /a\.xml: It cannot be read as UTF-8/],
  ["an include from the network", including("http://conf.invalid/b.xml"), /Only local files can be included/],
  ["an include of itself", including("a.xml"), /ends up including itself/],
  ["endless nesting", "<a>".repeat(200), /at most 100 deep/],
  ["an external entity", `<!DOCTYPE c [<!ENTITY e SYSTEM "b.xml">]>${siteXml({ a: "&e;" })}`, /&e; is external/],
  [
    "entities made of entities",
    `<!DOCTYPE c [<!ENTITY d "x"><!ENTITY e "&d;&d;">]>${siteXml({ a: "&e;" })}`,
    /&e; is external or holds markup/,
  ],
  [
    "an entity repeated past the limit",
    `<!DOCTYPE c [<!ENTITY e "${"x".repeat(100_000)}">]>${siteXml({ a: "&e;".repeat(200) })}`,
    /Entities expand past 16 MB/,
  ],
  ["too many includes", including(...Array(1000).fill("b.xml")), /at most 64 MB and 1000 files/],
])("%s is refused", (_, xml, message) => {
  expect(() => load(xml, { "b.xml": siteXml({ b: "1" }) })).toThrow(message);
});

test("a misspelled element that loses nothing is a warning", () => {
  expect(load("<property><name>a</name><value>1</value><fianl>true</fianl></property>").get("a")).toBe("1");
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("<fianl>"));
});

test("a nested include is also found beside the file that names it", () => {
  const others = { "sub/b.xml": including("c.xml"), "sub/c.xml": siteXml({ c: "1" }) };
  expect(load(including("sub/b.xml"), others).get("c")).toBe("1");
});

test("a job's saved configuration cannot include files", () => {
  expect(() => parseConfigurationXml(Buffer.from(including("b.xml")), "job_conf.xml")).toThrow(/cannot include/);
});
