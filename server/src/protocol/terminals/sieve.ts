/* eslint-disable no-control-regex -- A terminal's language is made of control characters. */

/** A control string, a control sequence or an escape sequence, each perhaps cut short; or a control that begins one. */
const SEQUENCE =
  /\x1b(?:[\]PX^_][^\x07\x18\x1a\x1b]*[\x07\x18\x1a]?|\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)|[\x05\x80-\x9f]/g;
const OPEN_STRING = /^\x1b[\]PX^_][^\x07\x18\x1a]*$/;
const UNFINISHED = /^\x1b(?:\[[0-?]*)?[ -/]*$/;

/** All that draws, moves the cursor or sets a mode. */
const DRAWING = /^\x1b(?:\[(?:[\d:;]*[@A-MPSTXZ`abd-hlmrsu]|\?[\d;]*[hlJK]|\d? q|!p)|[78=>DEHMcno]|[()*+][0-~]|#8)$/;
const QUERY = /^\x1b\[[>?]?[\d;]*(?:[cn]|\$p)$/;
/** A count of millions would keep a terminal busy for minutes. */
const TOO_MANY = /\d{6}/;
const LONGEST = 256;

/**
 * Lets through only whole sequences that draw. So output can be cut after any piece, and no reader's terminal is ever
 * asked a question, given a link or a title, or told to write the clipboard.
 */
export class Sieve {
  private held = '';

  /** `heard` also has the questions, for the one screen that answers them. */
  sift(output: string): { shown: string; heard: string } {
    const text = this.held + output;
    let [shown, heard, from] = ['', '', 0];
    this.held = '';
    for (const { 0: sequence, index } of text.matchAll(SEQUENCE)) {
      const before = text.slice(from, index);
      from = index + sequence.length;
      const isSane = sequence.length <= LONGEST && !TOO_MANY.test(sequence);
      const draws = isSane && DRAWING.test(sequence);
      shown += draws ? before + sequence : before;
      heard += draws || (isSane && QUERY.test(sequence)) ? before + sequence : before;
      if (from === text.length) this.held = toHold(sequence);
    }
    const rest = text.slice(from);
    return { shown: shown + rest, heard: heard + rest };
  }
}

/** Of one that will be dropped whatever follows, no more is kept than it takes to know that. */
function toHold(sequence: string): string {
  if (OPEN_STRING.test(sequence)) return sequence.slice(0, 2);
  if (!UNFINISHED.test(sequence)) return '';
  return sequence.length > LONGEST ? sequence.slice(0, LONGEST) + sequence.slice(-1) : sequence;
}
