// Checks a job's comparators and partitioner against the rules that a shuffle needs, on the keys that a sample gave.
// Each function says how a rule is broken, or gives undefined.
import { ByteWriter } from "../../base/byte-writer.js";
import { plural, preview } from "../../base/display.js";
import type { JobDefinition } from "../../model/definition.js";
import { KeyComparison, type PlacedKey } from "../../task/cut-points.js";
import { Keys } from "../../task/keys.js";
import type { Pair } from "../held-output.js";
import { textOf } from "./compare.js";
import { evenlySpaced } from "./sample.js";

/** Every three of this many keys are tried. */
const TRIED_KEYS = 200;
const TRIED_GROUPS = 1000;
const RELATIONS = ["<", "=", ">"];

export function brokenOrder(definition: JobDefinition, shuffled: readonly Pair[]): string | undefined {
  const { compare } = new Keys(definition, 1).order!;
  const distinct = new Map(shuffled.map(([key]) => [textOf(key), key]));
  // Neighbours too: a comparator that takes near keys as equal fails on those alone.
  const all = [...distinct.values()].sort(compare);
  const keys = [...new Set([...evenlySpaced(all, TRIED_KEYS / 2), ...all.slice(0, TRIED_KEYS / 2)])];
  const signs = keys.map((a) => Int8Array.from(keys, (b) => Math.sign(compare(a, b))));
  const says = (i: number, j: number): string =>
    `${preview(keys[i])} ${RELATIONS[signs[i]![j]! + 1]} ${preview(keys[j])}`;
  for (const [i, row] of signs.entries()) {
    const j = row.findIndex((sign, other) => sign + signs[other]![i]! !== 0);
    if (j >= 0) return i === j ? `It says ${says(i, i)}.` : `It says ${says(i, j)}, but also ${says(j, i)}.`;
  }
  for (const [i, row] of signs.entries()) {
    for (const [j, first] of row.entries()) {
      const k = first > 0 ? -1 : signs[j]!.findIndex((second, k) => second <= 0 && row[k] !== Math.min(first, second));
      if (k >= 0) return `It says ${says(i, j)} and ${says(j, k)}, but ${says(i, k)}.`;
    }
  }
  return undefined;
}

export function scatteredGroup(definition: JobDefinition, shuffled: readonly Pair[]): string | undefined {
  const keys = new Keys(definition, 1);
  const { compare } = keys.grouping.order!;
  const firsts = groupsOf(keys, shuffled).map((group) => group[0]!.pair[0]);
  const tried = [
    ...firsts.slice(0, TRIED_GROUPS / 2),
    ...evenlySpaced(firsts.slice(TRIED_GROUPS / 2), TRIED_GROUPS / 2),
  ];
  for (const [i, key] of tried.entries()) {
    const j = tried.findIndex((other, at) => at > i && compare(key, other) === 0);
    if (j >= 0) return `It puts ${preview(key)} with ${preview(tried[j])}, but other keys sort between them.`;
  }
  return undefined;
}

export function splitGroup(definition: JobDefinition, shuffled: readonly Pair[], reduces: number): string | undefined {
  if (definition.totalOrder || reduces < 2) return undefined;
  const keys = new Keys(definition, reduces);
  const partitionOf = ({ pair, placed }: Member): number =>
    keys.userPartition?.(...pair) ?? keys.partitionOf(placed.memory, placed.start, placed.end);
  const place = (member: Member): string => `${preview(member.pair)} to reducer ${partitionOf(member)}`;
  for (const group of groupsOf(keys, shuffled)) {
    const first = partitionOf(group[0]!);
    const stray = group.find((member) => partitionOf(member) !== first);
    if (stray) return `With ${plural(reduces, "reducer")} it sends ${place(group[0]!)}, but ${place(stray)}.`;
  }
  return undefined;
}

interface Member {
  readonly pair: Pair;
  readonly placed: PlacedKey;
}

/** As a single reducer would get them. */
function groupsOf(keys: Keys, shuffled: readonly Pair[]): Member[][] {
  const comparison = new KeyComparison(keys);
  const out = new ByteWriter();
  const encoded = shuffled.map(([key]) => {
    out.length = 0;
    keys.type.encode(key, out, true);
    return Buffer.from(out.written());
  });
  const members = comparison.keep(encoded).map((placed, i) => ({ placed, pair: shuffled[i]! }));
  members.sort((a, b) => comparison.compare(a.placed, b.placed));
  const groups: Member[][] = [];
  for (const [i, member] of members.entries()) {
    if (i === 0 || !comparison.sameGroup(members[i - 1]!.placed, member.placed)) groups.push([]);
    groups.at(-1)!.push(member);
  }
  return groups;
}
