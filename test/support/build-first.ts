// Worker threads and the command bypass Vitest's transform, so they run from a fresh build.
export default async function buildFirst() {
  await import("../../scripts/build.js");
}
