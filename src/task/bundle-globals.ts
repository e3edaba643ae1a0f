// The global through which a bundle reaches the howdah that imports it. Saved bundles depend on its name.

/** Holds howdah's public names. */
export const API_GLOBAL = "__howdah";

let api: object = {};

/** index.ts calls this with its own exports, which the layers below it cannot import. */
export function provideApi(names: object): void {
  api = names;
}

export function publicNames(): string[] {
  return Object.keys(api);
}

export function setBundleGlobals(): void {
  Object.assign(globalThis, { [API_GLOBAL]: api });
}
