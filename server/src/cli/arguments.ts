import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { InvalidArgumentError } from 'commander';
import { MAX_DOCUMENT_BYTES, TOO_LARGE } from '../protocol/documents/limits.js';
import { messageOf } from '../protocol/text.js';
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

/** A UTF-8 file, or standard input for `-`. */
export async function readText(path: string): Promise<string> {
  try {
    const bytes = await buffer(path === '-' ? process.stdin : createReadStream(path, { end: MAX_DOCUMENT_BYTES }));
    if (bytes.length > MAX_DOCUMENT_BYTES) throw new Error(`it ${TOO_LARGE}.`);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new Failure('invalid', `Cannot read ${path}: ${messageOf(error)}`);
  }
}
