// Compiled by type-checks.test.ts and never run: howdah/testing takes its types from the definition.
import { runJob, runMapper, runReducer } from "howdah/testing";
import join from "../examples/join.js";
import sessions from "../examples/sessions.js";

export const mapped: [[string, number], number][] = (await runMapper(sessions, [[0, "ann\t1"]])).output;
export const reduced: [string, { clicks: number }][] = (await runReducer(sessions, [[["ann", 1], [1]]])).output;
export const joined: [string, string[]][] = (await runJob(join, { left: "", right: [] })).output;

// @ts-expect-error: the mapper reads text
await runJob(sessions, [[0, 1]]);
// @ts-expect-error: the key is a tuple
await runReducer(sessions, [["ann", [1]]]);
// @ts-expect-error: the inputs are left and right
await runJob(join, { middle: "" });
// @ts-expect-error: the output's keys are text
export const wrong: [number, unknown][] = (await runJob(sessions, "")).output;
