// Cuts a column chunk into pages, and checks each before hyparquet, which trusts what it is given, decodes it.
import { crc32 } from "node:zlib";
import type { DecodedArray, SchemaTree } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { readDataPage, readDataPageV2 } from "hyparquet/src/datapage.js";
import { readPlain } from "hyparquet/src/plain.js";
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from "hyparquet/src/schema.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import { asBuffer } from "../../base/bytes.js";
import { formatBytes, formatCount, KB, MB } from "../../base/display.js";
import { Damage } from "../../compression/codec.js";
import type { ParserInput, Parsing } from "../../compression/parser.js";
import type { PageCodec } from "./page-codecs.js";

const MAX_HEADER_BYTES = 256 * KB;
const MAX_PAGE_BYTES = 128 * MB;
const MAX_PAGE_VALUES = 2 ** 24;
/** Writers may pad the last run of a page. */
const RUN_PADDING = 1024;

type PageHeader = ReturnType<typeof parquetHeader>;
type Decoder = Parameters<typeof readDataPage>[2];

export interface StoredPage {
  readonly header: PageHeader;
  readonly bytes: Buffer;
}

export interface DataPage {
  readonly definitionLevels: number[] | undefined;
  readonly repetitionLevels: number[];
  /** Without the nulls. */
  readonly dataPage: DecodedArray;
  /** Whether `dataPage` holds positions in the dictionary. */
  readonly indexed: boolean;
}

export function* parsePages(input: ParserInput): Parsing<StoredPage> {
  while (yield* input.has(1)) {
    yield* input.has(MAX_HEADER_BYTES);
    const reader = readerOf(input.bytes);
    const header = Damage.around(() => parquetHeader(reader));
    input.skip(reader.offset);
    checkSizes(header);
    const bytes = yield* input.take(header.compressed_page_size);
    if (header.crc !== undefined && header.crc !== (crc32(bytes) | 0)) throw new Damage("a page fails its checksum");
    if (valueCount(header) > 0) yield { header, bytes };
  }
}

function valueCount(header: PageHeader): number {
  return (header.dictionary_page_header ?? header.data_page_header_v2 ?? header.data_page_header)?.num_values ?? 0;
}

function checkSizes(header: PageHeader): void {
  const sizes = [header.compressed_page_size, header.uncompressed_page_size];
  const counts = [valueCount(header), valueCount(header) - (header.data_page_header_v2?.num_nulls ?? 0)];
  if (![...sizes, ...counts].every((each) => Number.isInteger(each) && each >= 0))
    throw new Damage("a page has no size");
  if (Math.max(...sizes) > MAX_PAGE_BYTES || Math.max(...counts) > MAX_PAGE_VALUES) {
    const limits = `${formatBytes(MAX_PAGE_BYTES)} or ${formatCount(MAX_PAGE_VALUES)} values`;
    throw new Damage(`a page holds more than ${limits}`, "Unless it is damaged, write it again with smaller pages.");
  }
}

/** Decodes the pages of the column at the end of `schemaPath`. */
export class PageDecoder {
  private readonly decoder: Decoder;
  /** The bits in a repetition level, then in a definition level. */
  private readonly levelWidths: number[];

  constructor(
    schemaPath: SchemaTree[],
    private readonly codec: PageCodec,
  ) {
    const { element } = schemaPath.at(-1)!;
    this.decoder = { type: element.type, element, schemaPath, codec: "UNCOMPRESSED" } as Decoder;
    const levels = [getMaxRepetitionLevel(schemaPath), getMaxDefinitionLevel(schemaPath)];
    this.levelWidths = levels.map((level) => 32 - Math.clz32(level));
  }

  dictionary({ header, bytes }: StoredPage): DecodedArray {
    const { type, element } = this.decoder;
    const raw = this.decompress(bytes, header.uncompressed_page_size);
    return readPlain(readerOf(raw), type, valueCount(header), element.type_length);
  }

  data(page: StoredPage): DataPage {
    return page.header.data_page_header_v2 ? this.version2(page) : this.version1(page);
  }

  /** Levels, each after its length, then values; all compressed together. */
  private version1({ header, bytes }: StoredPage): DataPage {
    const data = header.data_page_header!;
    const raw = this.decompress(bytes, header.uncompressed_page_size);
    let at = 0;
    for (const width of this.levelWidths.filter(Boolean)) {
      const end = at + 4 + raw.readUInt32LE(at);
      checkLevels(raw.subarray(at + 4, end), width, data.num_values);
      at = end;
    }
    const indexed = checkValues(raw.subarray(at), data);
    return { ...readDataPage(raw, data, this.decoder), indexed };
  }

  /** Levels, whose lengths are in the header, then values; only the values are compressed. */
  private version2({ header, bytes }: StoredPage): DataPage {
    const data = header.data_page_header_v2!;
    let at = 0;
    for (const [i, length] of [data.repetition_levels_byte_length, data.definition_levels_byte_length].entries()) {
      if (!(length >= 0)) throw new Damage("a page has no size");
      if (this.levelWidths[i]) checkLevels(bytes.subarray(at, at + length), this.levelWidths[i], data.num_values);
      at += length;
    }
    const stored = bytes.subarray(at);
    const values = data.is_compressed ? this.decompress(stored, header.uncompressed_page_size - at) : stored;
    const indexed = checkValues(values, data);
    return { ...readDataPageV2(alone(Buffer.concat([bytes.subarray(0, at), values])), header, this.decoder), indexed };
  }

  private decompress(bytes: Buffer, rawLength: number): Buffer {
    const raw = rawLength === 0 ? Buffer.alloc(0) : asBuffer(this.codec.decompress(bytes, rawLength));
    if (raw.length !== rawLength) throw new Damage("a page does not have the length that it should");
    return alone(raw);
  }
}

/** hyparquet's views of a page are bounded only by the memory behind it, so that must hold nothing else. */
function alone(page: Buffer): Buffer {
  return page.length === page.buffer.byteLength ? page : asBuffer(new Uint8Array(page));
}

function readerOf(bytes: Uint8Array): { view: DataView; offset: number } {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

function checkLevels(runs: Buffer, width: number, count: number): void {
  if (countRuns(runs, width, count) < count) throw new Damage("a page has too few levels");
}

/** Returns whether the values are positions in the dictionary. */
function checkValues(values: Buffer, { encoding, num_values }: { encoding: string; num_values: number }): boolean {
  const indexed = encoding.endsWith("_DICTIONARY");
  if (indexed) countRuns(values.subarray(1), values[0] ?? 0, num_values);
  else if (encoding === "RLE") countRuns(values.subarray(4), 1, num_values);
  return indexed;
}

/** Adds up run-length and bit-packed runs, up to `count`. A damaged length could otherwise fill the heap. */
function countRuns(runs: Buffer, width: number, count: number): number {
  const reader = readerOf(runs);
  let seen = 0;
  while (seen < count && reader.offset < runs.length) {
    const header = readVarInt(reader);
    const length = header >>> 1;
    seen += header & 1 ? length * 8 : length;
    reader.offset += header & 1 ? length * width : Math.ceil(width / 8);
  }
  if (width > 32 || seen > count + RUN_PADDING) throw new Damage("a run is longer than its page");
  return seen;
}
