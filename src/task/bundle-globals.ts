// The two globals through which a bundle reaches the howdah that imports it. Saved bundles depend on their names.

/** Holds howdah's public names. */
export const API_GLOBAL = "__howdah";
/** Called when the bundle's imports have run, and its entry module is about to. */
export const ENTRY_GLOBAL = "__howdahEntry";

let api: object = {};

/** index.ts calls this with its own exports, which the layers below it cannot import. */
export function provideApi(names: object): void {
  api = names;
}

export function publicNames(): string[] {
  return Object.keys(api);
}

export function setBundleGlobals(onEntry: () => void): void {
  Object.assign(globalThis, { [API_GLOBAL]: api, [ENTRY_GLOBAL]: onEntry });
}
