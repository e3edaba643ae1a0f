// From a job's input paths to its map tasks.
import { KB, MB } from "../base/display.js";
import type { Configuration } from "../conf/configuration.js";
import { jobProperties } from "../conf/properties/job.js";
import { splitSizer } from "../formats/file-splits.js";
import { inputPaths, listInputs } from "../formats/input-listing.js";
import type { FileStatus } from "../fs/file-system.js";
import { isMapperClass } from "../model/context.js";
import type { JobDefinition } from "../model/definition.js";
import { inputBytes, type PlannedMap } from "../runners/plan.js";
import { type Source, sourceOf } from "../task/sources.js";
import type { MapSplit } from "../task/work.js";

const PACK_FROM_FILES = 100;
/** Opening a file costs about as much as reading this much of one. */
const FILE_COST = 4 * KB;
const MIN_PACK_COST = 4 * MB;
/** Not the number of workers, because a mapper's own output files and `_rejected/` are named by task. */
const PACKS_PER_ROUND = 4;

interface ListedInput extends Source {
  readonly name: string | undefined;
  readonly files: readonly FileStatus[];
}

export class JobInputs {
  /** Qualified paths by the name of their input; under `undefined` for a job with one kind. */
  private readonly pathsByName: ReadonlyMap<string | undefined, readonly string[]>;
  private listed: Promise<ListedInput[]> | undefined;

  constructor(
    private readonly definition: JobDefinition,
    private readonly conf: Configuration,
    namedPaths: ReadonlyMap<string, readonly string[]>,
  ) {
    const unnamed = inputPaths(conf);
    // In the definition's order, so that the order of equal keys' values does not depend on the command line.
    const declared = Object.keys(definition.inputs ?? {}).map((name) => [name, []] as const);
    const plain = unnamed.length > 0 || !definition.inputs ? [[undefined, unnamed] as const] : [];
    this.pathsByName = new Map<string | undefined, readonly string[]>([...plain, ...declared, ...namedPaths]);
  }

  get paths(): string[] {
    return [...this.pathsByName.values()].flat();
  }

  async files(): Promise<FileStatus[]> {
    return (await this.list()).flatMap(({ files }) => files);
  }

  /** In input order, as `conf` would have the formats cut them. */
  async splits(conf: Configuration): Promise<MapSplit[]> {
    const splits: MapSplit[][] = [];
    for (const listed of await this.list()) splits.push(await splitsOf(listed, conf));
    return splits.flat();
  }

  /** By task number: the largest first, as in Hadoop, so that no long task starts last. */
  async planMaps(): Promise<PlannedMap[]> {
    const tasks: MapSplit[][][] = [];
    for (const listed of await this.list()) {
      tasks.push(this.intoTasks(await splitsOf(listed, this.conf), listed));
    }
    return tasks
      .flat()
      .map((splits, inputOrder) => ({ inputOrder, splits }))
      .sort((a, b) => inputBytes(b) - inputBytes(a));
  }

  private list(): Promise<ListedInput[]> {
    const listAll = async (): Promise<ListedInput[]> => {
      const listed = [];
      for (const [name, paths] of this.pathsByName) {
        const source = sourceOf(this.definition, name);
        if (name !== undefined && paths.length === 0 && !source.input.generated) sourceOf(this.definition, undefined);
        const needsNoFiles = source.input.generated && paths.length === 0;
        listed.push({ ...source, name, files: needsNoFiles ? [] : await listInputs(paths, this.conf) });
      }
      return listed;
    };
    this.listed ??= listAll();
    return this.listed;
  }

  /** Only neighbours share a task, which keeps the input's order. */
  private intoTasks(splits: readonly MapSplit[], { files, mapper }: ListedInput): MapSplit[][] {
    const { conf } = this;
    const splitSize = files[0] ? splitSizer(conf)(files[0]) : 0;
    const isSmall = ({ length, fileLength }: MapSplit): boolean => length === fileLength && length < splitSize / 2;
    const small = splits.filter(isSmall);
    // A map-only job has a file for each task, and a class sees where its task begins and ends.
    const changesNothing = conf.read(jobProperties.reduces) > 0 && !(mapper && isMapperClass(mapper));
    const packing = conf.read(jobProperties.packFiles) ?? (changesNothing && small.length >= PACK_FROM_FILES);
    if (!packing) return splits.map((split) => [split]);

    const totalCost = small.reduce((total, { length }) => total + length + FILE_COST, 0);
    const rounds = Math.ceil(totalCost / splitSize / PACKS_PER_ROUND);
    const packCost = Math.max(totalCost / (rounds * PACKS_PER_ROUND), Math.min(MIN_PACK_COST, splitSize));
    const tasks: MapSplit[][] = [];
    let room = 0;
    for (const split of splits) {
      if (room <= 0 || !isSmall(split)) {
        tasks.push([]);
        room = isSmall(split) ? packCost : 0;
      }
      tasks.at(-1)!.push(split);
      room -= split.length + FILE_COST;
    }
    return tasks;
  }
}

async function splitsOf({ name, input, files }: ListedInput, conf: Configuration): Promise<MapSplit[]> {
  const splits = await input.getSplits(files, conf);
  return name === undefined ? splits : splits.map((split) => ({ ...split, source: name }));
}
