// Configuration files for tests.

/** A file with one property a line, from line 2. A value that ends in "!" is final. Nothing is escaped. */
export function siteXml(properties: Record<string, string>) {
  const lines = Object.entries(properties).map(([name, value]) => {
    const final = value.endsWith("!") ? "<final>true</final>" : "";
    return `<property><name>${name}</name><value>${value.replace(/!$/, "")}</value>${final}</property>`;
  });
  return ["<configuration>", ...lines, "</configuration>"].join("\n");
}
