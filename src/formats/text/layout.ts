// How a job's text files are laid out, as its properties say.
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { inputProperties } from "../../conf/properties/input.js";
import { type Encoding, encodingNamed } from "./encoding.js";
import { DelimiterFraming, type Framing, LineFraming } from "./framing.js";

export interface TextLayout {
  readonly encoding: Encoding;
  readonly framing: Framing;
  readonly maxRecordBytes: number;
  /** The likely way out when a record passes that limit. */
  readonly tooLargeCure: string;
  readonly maxLineLength: number;
  /** True if records stay bytes, so that a file may start with anything. */
  readonly raw?: boolean;
}

export function textLayout(conf: Configuration): TextLayout {
  const encoding = encodingNamed(conf.read(inputProperties.encoding));
  const delimiter = conf.read(inputProperties.recordDelimiter);
  if (delimiter === "") {
    throw new HowdahError("INVALID_DELIMITER", `${inputProperties.recordDelimiter.name} is empty. Give it a value.`);
  }
  return {
    encoding,
    framing: delimiter === undefined ? new LineFraming(encoding) : new DelimiterFraming(encoding, delimiter),
    maxRecordBytes: conf.read(inputProperties.maxRecordBytes),
    tooLargeCure: "Check that the file is text, with the line ends or delimiter that the job expects",
    maxLineLength: conf.read(inputProperties.maxLineLength) ?? Infinity,
  };
}

/** For formats whose records end at line ends, whatever delimiter the job's other input has. */
export function lineLayout(conf: Configuration, tooLargeCure: string): TextLayout {
  const layout = textLayout(conf);
  return { ...layout, framing: new LineFraming(layout.encoding), tooLargeCure };
}
