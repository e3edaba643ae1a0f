// Reads the row groups that start within a split, and joins their columns into rows.
import { type ColumnMetaData, parquetMetadata, parquetSchema, type RowGroup, type SchemaTree } from "hyparquet";
import { assembleNested } from "hyparquet/src/assemble.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { MB, preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import { Damage, namingDamage } from "../../compression/codec.js";
import type { InputSplit, ReadContext, RecordBatch } from "../../model/input-format.js";
import { storedBytes } from "../stored-bytes.js";
import { ColumnReader } from "./column-reader.js";
import { loadPageCodec } from "./page-codecs.js";
import { refuseUnsupported } from "./values.js";

const MAGIC = "PAR1";
/** The footer's length, then the magic. */
const TAIL_BYTES = 8;
const MAX_FOOTER_BYTES = 64 * MB;
const FETCH_BYTES = MB;
const BATCH_ROWS = 1024;

type Batch = RecordBatch<number, object>;
type Fetch = (start: number, end: number) => Promise<Buffer>;

/** A top-level column, and the path from the root to each of its leaves. */
interface Field {
  readonly tree: SchemaTree;
  readonly leaves: readonly SchemaTree[][];
}

export function readSplit(
  split: InputSplit,
  context: Omit<ReadContext, "reject">,
  columns?: readonly string[],
): AsyncIterable<Batch> {
  async function fetch(start: number, end: number): Promise<Buffer> {
    if (!(start >= 0 && end <= split.fileLength)) throw new Damage("its footer points outside it");
    const chunks: Buffer[] = [];
    for await (const chunk of storedBytes(split, context, start, end)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }
  return namingDamage(readGroups(split, fetch, columns), split.path, "Parquet");
}

async function* readGroups(split: InputSplit, fetch: Fetch, columns?: readonly string[]): AsyncIterable<Batch> {
  const footer = await readFooter(split.fileLength, fetch);
  const metadata = Damage.around(() => parquetMetadata(footer as unknown as ArrayBuffer, { geoparquet: false }));
  const fields = chooseFields(
    Damage.around(() => parquetSchema(metadata)),
    columns,
    split.path,
  );
  let firstRow = 0;
  for (const group of metadata.row_groups) {
    const rows = Number(group.num_rows);
    if (rows === 0) continue;
    const start = chunkStart(group.columns[0]?.meta_data);
    if (!(rows > 0 && start > 0 && start < split.fileLength)) throw new Damage("its footer misplaces a row group");
    if (start >= split.start && start < split.start + split.length)
      yield* readGroup(group, fields, firstRow, start, fetch);
    firstRow += rows;
  }
}

async function readFooter(fileLength: number, fetch: Fetch): Promise<Buffer> {
  const tail = await fetch(Math.max(fileLength - TAIL_BYTES, 0), fileLength);
  if (tail.toString("latin1", 4) !== MAGIC) throw new Damage(`it does not end with "${MAGIC}"`);
  const length = tail.readUInt32LE();
  if (length > MAX_FOOTER_BYTES) throw Damage.tooLarge(MAX_FOOTER_BYTES);
  return fetch(fileLength - TAIL_BYTES - length, fileLength);
}

function chooseFields(root: SchemaTree, columns: readonly string[] | undefined, path: string): Field[] {
  const names = root.children.map((child) => child.element.name);
  return (columns ?? names).map((name) => {
    const tree = root.children[names.indexOf(name)];
    if (!tree) {
      const message = `${path} has no column ${preview(name)}. Choose from ${preview(names)}.`;
      throw new HowdahError("NO_SUCH_COLUMN", message);
    }
    if (names.indexOf(name) !== names.lastIndexOf(name)) throw new Damage(`it has two columns named ${preview(name)}`);
    return { tree, leaves: leafPaths([root, tree]) };
  });
}

function leafPaths(path: SchemaTree[]): SchemaTree[][] {
  const { element, children } = path.at(-1)!;
  refuseUnsupported(element);
  return children.length === 0 ? [path] : children.flatMap((child) => leafPaths([...path, child]));
}

function chunkStart(chunk: ColumnMetaData | undefined): number {
  return Number(chunk?.dictionary_page_offset || chunk?.data_page_offset);
}

async function* readGroup(
  group: RowGroup,
  fields: Field[],
  firstRow: number,
  offset: number,
  fetch: Fetch,
): AsyncIterable<Batch> {
  const chunks = new Map(group.columns.map(({ meta_data: chunk }) => [chunk?.path_in_schema.join("\0"), chunk]));
  const open = (leaf: SchemaTree[]): Promise<ColumnReader> =>
    openColumn(leaf, chunks.get(leaf.at(-1)!.path.join("\0")), fetch);
  const readers = await Promise.all(fields.map(({ leaves }) => Promise.all(leaves.map(open))));
  const names = fields.map(({ tree }) => tree.element.name);
  const total = Number(group.num_rows);
  for (let done = 0; done < total; ) {
    let count = Math.min(BATCH_ROWS, total - done);
    for (const reader of readers.flat()) count = Math.min(count, await reader.ready());
    if (count === 0) throw new Damage("a column has fewer rows than its row group");
    const columns = fields.map(({ tree }, i) => Damage.around(() => takeField(tree, readers[i]!, count)));
    const keys = new Float64Array(count).map((_, i) => firstRow + done + i);
    yield { keys, values: joinColumns(names, columns, count), offsets: new Float64Array(count).fill(offset) };
    done += count;
  }
  for (const reader of readers.flat())
    if (await reader.ready()) throw new Damage("a column has more rows than its row group");
}

async function openColumn(leaf: SchemaTree[], chunk: ColumnMetaData | undefined, fetch: Fetch): Promise<ColumnReader> {
  if (!chunk) throw new Damage(`a row group lacks the column ${preview(leaf.at(-1)!.path.join("."))}`);
  const start = chunkStart(chunk);
  const end = start + Number(chunk.total_compressed_size);
  // Short reads rather than one stream each, so that a wide table holds no file or connection open per column.
  async function* slices(): AsyncIterable<Buffer> {
    for (let at = start; at < end; at += FETCH_BYTES) yield fetch(at, Math.min(at + FETCH_BYTES, end));
  }
  return new ColumnReader(leaf, slices(), await loadPageCodec(chunk.codec));
}

function takeField(tree: SchemaTree, readers: ColumnReader[], count: number): ArrayLike<unknown> {
  if (tree.children.length === 0) return readers[0]!.take(count);
  const parts = new Map(readers.map((reader) => [reader.schemaPath.at(-1)!.path.join("."), reader.take(count)]));
  assembleNested(parts, tree, DEFAULT_PARSERS);
  return withNulls(parts.get(tree.path.join("."))) as unknown[];
}

/** hyparquet gives a missing list, map or struct as `undefined`. */
function withNulls(value: unknown): unknown {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value ?? null;
  const members = value as Record<string, unknown>;
  if (Array.isArray(value)) return value.map(withNulls);
  for (const name in members) members[name] = withNulls(members[name]);
  return members;
}

function joinColumns(names: string[], columns: ArrayLike<unknown>[], count: number): object[] {
  const blank: Record<string, unknown> = Object.fromEntries(names.map((name) => [name, null]));
  const rows = new Array<object>(count);
  for (let i = 0; i < count; i++) {
    const row = { ...blank };
    for (let j = 0; j < names.length; j++) row[names[j]!] = columns[j]![i];
    rows[i] = row;
  }
  return rows;
}
