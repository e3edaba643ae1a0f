// The properties of listing, splitting and reading input.
import { booleanProperty, byteSizeProperty, intProperty, optionalStringProperty, stringProperty } from "../property.js";

const ANY_SIGN = { min: Number.MIN_SAFE_INTEGER };

export const inputProperties = {
  paths: optionalStringProperty(
    "mapreduce.input.fileinputformat.inputdir",
    "The input files, folders and globs, between commas. A backslash escapes a comma or a backslash.",
    { verbatim: true },
  ),
  recursive: booleanProperty(
    "mapreduce.input.fileinputformat.input.dir.recursive",
    false,
    "Reads the folders inside an input folder too.",
  ),
  ignoreSubfolders: booleanProperty(
    "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs",
    false,
    "Passes over the folders inside an input folder, which are otherwise an error.",
  ),
  minSplitBytes: byteSizeProperty(
    "mapreduce.input.fileinputformat.split.minsize",
    0,
    "The smallest split, apart from a file's last. It wins over the largest.",
    ANY_SIGN,
  ),
  maxSplitBytes: byteSizeProperty(
    "mapreduce.input.fileinputformat.split.maxsize",
    undefined,
    "The largest split, where that is less than the file's block size.",
    ANY_SIGN,
  ),
  localBlockSize: byteSizeProperty(
    "fs.local.block.size",
    "32m",
    "The block size of local files, and so their split size.",
    {
      min: 1,
    },
  ),
  encoding: stringProperty(
    "howdah.input.encoding",
    "utf-8",
    "The encoding of text input: any that TextDecoder knows, such as gbk, utf-16le or windows-1252.",
  ),
  maxRecordBytes: byteSizeProperty(
    "howdah.record.max.bytes",
    "64m",
    "The largest record. A larger one fails the job.",
    {
      min: 1,
      max: 2 ** 28,
    },
  ),
  recordDelimiter: optionalStringProperty(
    "textinputformat.record.delimiter",
    "What ends a record of text input, in place of LF, CRLF or CR.",
    { verbatim: true },
  ),
  maxLineLength: byteSizeProperty(
    "mapreduce.input.linerecordreader.line.maxlength",
    undefined,
    "A line of text or JSON with this many bytes or more, counting its end, is a bad record.",
    { min: 1 },
  ),
  keyValueSeparator: stringProperty(
    "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
    "\t",
    "What ends the key in a line of `keyValueTextInput`.",
    { verbatim: true },
  ),
  linesPerMap: intProperty("mapreduce.input.lineinputformat.linespermap", 1, "The lines in a split of `nLineInput`.", {
    min: 1,
  }),
  recordLength: intProperty(
    "fixedlengthinputformat.record.length",
    undefined,
    "The bytes in a record of `fixedLengthInput`.",
    { min: 1 },
  ),
};
