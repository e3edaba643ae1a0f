// Reads one column of one row group a page at a time, so that memory does not grow with the row group.
import type { DecodedArray, SchemaTree } from "hyparquet";
import { assembleLists } from "hyparquet/src/assemble.js";
import { getMaxRepetitionLevel } from "hyparquet/src/schema.js";
import { Damage } from "../../compression/codec.js";
import { parseChunks } from "../../compression/parser.js";
import type { PageCodec } from "./page-codecs.js";
import { PageDecoder, parsePages, type StoredPage } from "./pages.js";
import { convertValues } from "./values.js";

export class ColumnReader {
  private readonly pages: AsyncIterator<StoredPage>;
  private readonly decoder: PageDecoder;
  /** A row of a repeated column may go on in the next page, so the last one decoded must wait. */
  private readonly heldBack: number;
  private dictionary: ArrayLike<unknown> = [];
  private rows: unknown[] = [];
  private taken = 0;

  /** `schemaPath` leads from the root to a leaf, and `chunks` are that leaf's stored bytes. */
  constructor(
    readonly schemaPath: SchemaTree[],
    chunks: AsyncIterable<Buffer>,
    codec: PageCodec,
  ) {
    this.pages = parseChunks(chunks, parsePages);
    this.decoder = new PageDecoder(schemaPath, codec);
    this.heldBack = getMaxRepetitionLevel(schemaPath) > 0 ? 1 : 0;
  }

  /** Decodes pages until some rows are ready, and says how many: 0 only at the end. */
  async ready(): Promise<number> {
    while (this.rows.length - this.taken <= this.heldBack) {
      const next = await this.pages.next();
      if (next.done) return this.rows.length - this.taken;
      Damage.around(() => this.decode(next.value));
    }
    return this.rows.length - this.taken - this.heldBack;
  }

  take(count: number): unknown[] {
    this.taken += count;
    return this.rows.slice(this.taken - count, this.taken);
  }

  private decode(page: StoredPage): void {
    const { element } = this.schemaPath.at(-1)!;
    if (page.header.type === "DICTIONARY_PAGE") {
      this.dictionary = convertValues(this.decoder.dictionary(page), element);
      return;
    }
    const { definitionLevels, repetitionLevels, dataPage, indexed } = this.decoder.data(page);
    const source = indexed ? this.dictionary : convertValues(dataPage, element);
    const values = new Array<unknown>(dataPage.length);
    for (let i = 0; i < values.length; i++) {
      const value = source[indexed ? dataPage[i] : i];
      if (value === undefined) throw new Damage("a page refers to a value that it lacks");
      // Bytes are views of their page, or shared through the dictionary.
      values[i] = value instanceof Uint8Array ? Buffer.from(value) : value;
    }
    const held = this.rows.slice(this.taken);
    this.rows = assembleLists(
      held,
      definitionLevels,
      repetitionLevels,
      values as DecodedArray,
      this.schemaPath,
    ) as unknown[];
    this.taken = 0;
  }
}
