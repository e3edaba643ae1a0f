// Files with one JSON value on each line, keyed by their byte offsets.
import { errorMessage, HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import type { InputFormat, InputSplit, ReadContext, RecordBatch } from "../../model/input-format.js";
import { checkOptions } from "../errors.js";
import { lineLayout, type TextLayout } from "../text/layout.js";
import { decodeLines, type Lines } from "../text/lines.js";
import { textBlocks, textSplits } from "../text/splits.js";
import { LineParser } from "./line-parser.js";
import { describeIssues, type StandardSchema } from "./standard-schema.js";

const CONVERT = "convert it with jq -c '.[]'";

export interface JsonLinesInputOptions<T> {
  /** Checks each value and gives the type. A value that fails is a bad record. */
  readonly schema?: StandardSchema<T>;
}

/** Without a schema, `T` is not checked. */
export function jsonLinesInput<T = unknown>(options: JsonLinesInputOptions<T> = {}): InputFormat<number, T> {
  checkOptions("jsonLinesInput", options, ["schema"]);
  const { schema } = options;
  if (schema !== undefined && typeof schema["~standard"]?.validate !== "function") {
    throw new HowdahError("INVALID_FORMAT", "jsonLinesInput's `schema` must be a Standard Schema, such as Zod's.");
  }
  const parser = new LineParser();
  return {
    getSplits: (files, conf) => textSplits(files, conf, layoutOf(conf)),
    async *read(split, context) {
      const lines = readLines(split, context);
      for await (const batch of split.start === 0 ? refusingArray(lines, split) : lines) {
        const parsed = parseLines(batch, parser, context);
        yield schema ? await validate(parsed, schema, context) : (parsed as RecordBatch<number, T>);
      }
    },
  };
}

interface Parsed extends RecordBatch<number, unknown> {
  readonly lines: readonly string[];
}

function layoutOf(conf: Configuration): TextLayout {
  return lineLayout(conf, `If the file is one JSON array, ${CONVERT}`);
}

async function* readLines(split: InputSplit, context: ReadContext): AsyncIterable<Lines> {
  const layout = layoutOf(context.conf);
  for await (const block of textBlocks(split, context, layout)) yield decodeLines(block, layout, context);
}

function isBlank(line: string): boolean {
  return line.trim() === "";
}

/** Such a file starts with an array that runs past its first line, or its only line is an array of objects. */
async function* refusingArray(batches: AsyncIterable<Lines>, split: InputSplit): AsyncIterable<Lines> {
  let first: { readonly line: string; readonly batch: Lines } | undefined;
  let cleared = false;
  for await (const batch of batches) {
    if (cleared) {
      yield batch;
      continue;
    }
    const [line, next] = batch.values.filter((text) => !isBlank(text));
    if (line === undefined) continue;
    if (!first && /^\s*\[/.test(line) && !isJson(line)) throw oneArray(split);
    cleared = first !== undefined || next !== undefined;
    if (cleared) yield* first ? [first.batch, batch] : [batch];
    else first = { line, batch };
  }
  if (cleared || !first) return;
  if (split.length === split.fileLength && /^\s*\[\s*\{/.test(first.line)) throw oneArray(split);
  yield first.batch;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function oneArray({ path }: InputSplit): HowdahError {
  return new HowdahError("JSON_ARRAY", `${path} is one JSON array, not a JSON value on each line: ${CONVERT}.`);
}

function parseLines(batch: Lines, parser: LineParser, context: ReadContext): Parsed {
  const offsets: number[] = [];
  const values: unknown[] = [];
  const lines: string[] = [];
  for (let i = 0; i < batch.values.length; i++) {
    const line = batch.values[i]!;
    if (isBlank(line)) continue;
    try {
      values.push(parser.parse(line));
      offsets.push(batch.offsets[i]!);
      lines.push(line);
    } catch (error) {
      const cure = `Each line must hold one whole value; if the file is one JSON array, ${CONVERT}.`;
      context.reject({
        offset: batch.offsets[i]!,
        record: line,
        reason: `The line is not JSON (${errorMessage(error)}). ${cure}`,
      });
    }
  }
  return { keys: offsets, values, offsets, lines };
}

async function validate<T>(
  parsed: Parsed,
  schema: StandardSchema<T>,
  context: ReadContext,
): Promise<RecordBatch<number, T>> {
  const offsets: number[] = [];
  const values: T[] = [];
  for (let i = 0; i < parsed.lines.length; i++) {
    const offset = parsed.offsets[i]!;
    const pending = schema["~standard"].validate(parsed.values[i]);
    const result = "then" in pending ? await pending : pending;
    if (result.issues) {
      const reason = `The value does not fit the schema (${describeIssues(result.issues)}). Correct the one or the other.`;
      context.reject({ offset, record: parsed.lines[i]!, reason });
    } else {
      offsets.push(offset);
      values.push(result.value);
    }
  }
  return { keys: offsets, values, offsets };
}
