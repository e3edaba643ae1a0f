// Where CSV rows end: at line ends outside quotes. Exact from any position, with no guess.
//
// Whether a position is inside quotes follows from the runs of quotes before it:
//   an even run                      changes nothing ("" is an escape or an empty field)
//   an odd run that starts a field   opens a field, or closes one that ends in a separator: it toggles
//   any other odd run                closes a field, or is a stray (24" screen): after it we are outside
// So a scan backwards can stop at the first run of the third kind, which any ordinary quoted field ends with.
import { CR, type Encoding, LF } from "../text/encoding.js";
import { LineFraming } from "../text/framing.js";

export const QUOTE = 0x22;

/** What a backward scan has found so far. */
export class QuoteScan {
  /** Whether the scan began inside quotes, given that it is outside them where it has got to. */
  inside = false;
  /** True once nothing further back can change the answer. */
  settled = false;
  /** The first and the latest toggling run met. If `inside`, the first is the opening quote. */
  firstToggle: number | undefined;
  latestToggle: number | undefined;
}

export class CsvFraming extends LineFraming {
  constructor(
    encoding: Encoding,
    private readonly separator: number,
  ) {
    super(encoding);
  }

  override findTerminator(bytes: Buffer, start: number, from: number): number {
    const { encoding, separator } = this;
    const { unit } = encoding;
    let inside = false;
    // True at a field's start and just after a closing quote, where a quote opens or reopens the field.
    let mayOpen = true;
    for (let at = start; at + unit <= bytes.length; at += unit) {
      const code = encoding.unitAt(bytes, at);
      if (code === QUOTE) {
        if (inside || mayOpen) inside = !inside;
      } else if (!inside) {
        const endsRow = code === LF || code === CR;
        if (endsRow && at >= from) return at;
        mayOpen = endsRow || code === separator;
      }
    }
    return bytes.length;
  }

  override wholeLength(bytes: Buffer): number {
    const lines = bytes.subarray(0, super.wholeLength(bytes));
    const scan = new QuoteScan();
    this.scanBack(lines, 0, true, scan);
    if (!scan.inside) return lines.length;
    for (let length = 0; ; ) {
      const at = this.findTerminator(lines, length, length);
      if (at === lines.length) return length;
      length = this.skipTerminator(lines, at);
    }
  }

  /**
   * Carries `scan` back over `bytes`, which lie at `offset` and are not followed by a quote. Unless they start
   * a field, a run at their very start cannot be judged: the result is its length.
   */
  scanBack(bytes: Buffer, offset: number, startsField: boolean, scan: QuoteScan): number {
    const { encoding } = this;
    const { unit } = encoding;
    for (let start = bytes.length; !scan.settled; ) {
      const last = encoding.lastIndexOf(bytes, QUOTE, 0, start);
      if (last < 0) break;
      start = this.runStart(bytes, last);
      if (start === 0 && !startsField) return last + unit;
      if ((last - start) % (2 * unit) !== 0) continue;
      const before = start === 0 ? LF : encoding.unitAt(bytes, start - unit);
      scan.settled = before !== this.separator && before !== LF && before !== CR;
      if (scan.settled) break;
      scan.inside = !scan.inside;
      scan.latestToggle = offset + start;
      scan.firstToggle ??= scan.latestToggle;
    }
    return 0;
  }

  /** The start of the quotes that come just before `end`. */
  runStart(bytes: Buffer, end: number): number {
    const { encoding } = this;
    let start = end;
    while (start > 0 && encoding.unitAt(bytes, start - encoding.unit) === QUOTE) start -= encoding.unit;
    return start;
  }
}
