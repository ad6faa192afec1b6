import { createReadStream } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { MAX_DOCUMENT_BYTES } from '../protocol/documents/limits.js';
import { decodeSaved, messageOf, NOT_UTF8 } from '../protocol/text.js';
import { Failure } from './output.js';

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
};

export const oneOf = (choices: readonly string[]) => (text: string) => {
  if (choices.includes(text.toLowerCase())) return text.toLowerCase();
  throw new InvalidArgumentError(`It must be one of: ${choices.join(', ')}.`);
};

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

/** A file that a person saved, or standard input for `-`. */
export async function readText(path: string, mostBytes = MAX_DOCUMENT_BYTES): Promise<string> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > mostBytes) throw new Error(`it is larger than the limit of ${mostBytes / 2 ** 20} MB.`);
      chunks.push(chunk);
    }
    const text = decodeSaved(Buffer.concat(chunks), { fatal: true });
    // UTF-16 with no mark is valid UTF-8, with a NUL after each letter.
    if (text.includes('\0')) throw new Error(`it ${NOT_UTF8}.`);
    return text;
  } catch (error) {
    const isGarbled = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw new Failure('invalid', `Cannot read ${path}: ${isGarbled ? `it ${NOT_UTF8}.` : messageOf(error)}`);
  }
}
