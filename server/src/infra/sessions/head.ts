import { closeSync, constants, openSync, readSync } from 'node:fs';
import { jsonIn } from '../../protocol/text.js';

const USUAL_BYTES = 256 * 1024;
/** For a first prompt that comes with a pasted image, and for a session that is one JSON value. */
export const MOST_HEAD_BYTES = 4 * 1024 * 1024;

const NEWLINE = 10;
const usual = Buffer.allocUnsafeSlow(USUAL_BYTES);

/** The start of a file of JSON. A usual one is good only until the next is read, since they share their memory. */
export class Head {
  /** Whether more of the file could tell more. */
  readonly isCut: boolean;
  private readonly bytes: Buffer;

  constructor(path: string, most = USUAL_BYTES) {
    const room = most === USUAL_BYTES ? usual : Buffer.allocUnsafe(most);
    // It was a plain file a moment ago, but a FIFO in its place would never open.
    const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const bytes = room.subarray(0, readSync(file, room, 0, most, 0));
      // A crash leaves zeros where the rest should be.
      const hole = bytes.indexOf(0);
      this.bytes = hole < 0 ? bytes : bytes.subarray(0, hole);
      this.isCut = this.bytes.length === most;
    } finally {
      closeSync(file);
    }
  }

  /** Its lines that hold `word` and are whole. No other is parsed, and most of a transcript is such others. */
  *rows(word = '{'): Generator {
    const { bytes } = this;
    for (let at = bytes.indexOf(word); at >= 0;) {
      const end = bytes.indexOf(NEWLINE, at);
      const row = parsed(bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, at) + 1, end < 0 ? undefined : end));
      if (row !== undefined) yield row;
      at = end < 0 ? end : bytes.indexOf(word, end);
    }
  }

  /** What `pick` makes of the first such row that it wants. */
  first<T>(word: string, pick: (row: unknown) => T | undefined | false): T | undefined {
    for (const row of this.rows(word)) {
      const picked = pick(row);
      if (picked) return picked;
    }
    return undefined;
  }

  last<T>(word: string, pick: (row: unknown) => T | undefined | false): T | undefined {
    return [...this.rows(word)].map(pick).findLast(Boolean) || undefined;
  }

  text(): string {
    return this.bytes.toString();
  }

  whole(): unknown {
    return parsed(this.text());
  }
}

/** Undefined for what is not JSON. To trim also takes off a byte order mark. */
export const parsed = (text: string) => jsonIn(text.trim());

/** The value at a dotted path. In a list, a step is an index, or else is taken in the first item that allows it. */
export function valueAt(value: unknown, path: string): unknown {
  return path.split('.').reduce(stepInto, value);
}

function stepInto(value: unknown, key: string): unknown {
  const parent: unknown = Array.isArray(value) && !/^\d+$/.test(key) ? value.find((one) => has(one, key)) : value;
  return has(parent, key) ? parent[key] : undefined;
}

const has = (value: unknown, key: string): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, key);

export function textAt(value: unknown, path: string): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' && found.trim() ? found : undefined;
}
