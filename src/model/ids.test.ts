import { expect, test } from "vitest";
import { vectors } from "../../test/support/vectors.js";
import * as ids from "./ids.js";

const kinds = {
  application: [ids.parseApplicationId, ids.formatApplicationId],
  job: [ids.parseJobId, ids.formatJobId],
  task: [ids.parseTaskId, ids.formatTaskId],
  attempt: [ids.parseAttemptId, ids.formatAttemptId],
};
const cases = (kind) => vectors("ids.json").filter(({ inputs }) => inputs.kind === kind);

test.each(cases("parse"))("$name", ({ inputs, expected, hazard }) => {
  const [parse, format] = kinds[inputs.type];
  if (hazard) return expect(format(parse(inputs.text))).toBe(inputs.text);
  if (expected.error) return expect(() => parse(inputs.text)).toThrow(/is not an ID of the form/);
  const id = parse(inputs.text);
  expect({
    ...id,
    printed: format(id),
    job: ids.formatJobId(id),
    task: ids.formatTaskId(id),
    clusterTimestamp: id.identifier,
    number: id.jobNumber,
  }).toMatchObject(expected);
});

test.each(cases("print"))("$name", ({ inputs, expected }) => {
  const id = { ...inputs, identifier: inputs.clusterTimestamp };
  expect(Object.fromEntries(Object.entries(kinds).map(([kind, [, format]]) => [kind, format(id)]))).toEqual(expected);
});

test.each(cases("sort"))("$name", ({ inputs, expected }) => {
  const [parse] = kinds[inputs.type];
  expect(inputs.texts.toSorted((a, b) => ids.compareIds(parse(a), parse(b)))).toEqual(expected.sorted);
});
