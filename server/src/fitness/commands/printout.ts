import { StringDecoder } from 'node:string_decoder';
import { pathToFileURL } from 'node:url';
import { OutputEnds } from '../../protocol/output-ends.js';
import { inert } from '../../protocol/text.js';

export const MAX_OUTPUT_MB = 64;

const KEPT_AT_EACH_END = 4_000;

// eslint-disable-next-line no-control-regex -- colour and erase codes start with ESC
const STYLING = /\u001B\[[\d;:?]*[A-Za-z]/g;

/** What one stream has carried. One buffer, since a list of millions of small chunks would outweigh their bytes. */
class Recording {
  readonly decoder = new StringDecoder();
  private bytes = Buffer.alloc(0);
  size = 0;

  add(chunk: Buffer): void {
    const needed = this.size + chunk.length;
    if (needed > this.bytes.length) {
      const larger = Buffer.allocUnsafe(2 ** Math.ceil(Math.log2(needed)));
      this.bytes.copy(larger, 0, 0, this.size);
      this.bytes = larger;
    }
    this.size += chunk.copy(this.bytes, this.size);
  }

  toString(): string {
    return this.bytes.toString('utf8', 0, this.size).replace(STYLING, '').replaceAll('\r\n', '\n');
  }
}

/** All that a command prints, up to the limit. */
export class Printout {
  flooded = false;
  private readonly streams = { stdout: new Recording(), stderr: new Recording() };
  // More than is shown, because styling is taken out afterwards.
  private readonly ends = new OutputEnds(8 * KEPT_AT_EACH_END);

  /** Returns the chunk as text. */
  add(chunk: Buffer, stream: 'stdout' | 'stderr'): string {
    const { stdout, stderr } = this.streams;
    this.flooded ||= stdout.size + stderr.size + chunk.length > MAX_OUTPUT_MB * 1024 * 1024;
    if (this.flooded) return '';
    this.streams[stream].add(chunk);
    const text = this.streams[stream].decoder.write(chunk);
    this.ends.add(text);
    return text;
  }

  stdout(): string {
    return this.streams.stdout.toString();
  }

  /** One stream and then the other. The order in which they arrive varies from run to run, and a verdict must not. */
  all(): string {
    return this.stdout() + this.streams.stderr.toString();
  }

  /** For a reader: both streams as they arrived, with paths given from `root`, which may be gone by then. */
  shown(root: string): string {
    const text = this.ends.toString().replaceAll(`${pathToFileURL(root).href}/`, '');
    return cutToEnds(inert(text.replaceAll(`${root}/`, '')));
  }
}

export function cutToEnds(text: string): string {
  const isLong = text.length > 2 * KEPT_AT_EACH_END + 200;
  return (isLong ? `${text.slice(0, KEPT_AT_EACH_END)}\n…\n${text.slice(-KEPT_AT_EACH_END)}` : text).toWellFormed();
}
