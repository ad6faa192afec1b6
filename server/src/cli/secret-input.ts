import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { readText } from './arguments.js';
import { Failure } from './output.js';

/** From standard input, or from a prompt that does not show it. An argument would be in every list of processes. */
export async function readSecret(prompt: string): Promise<string> {
  return process.stdin.isTTY ? askUnseen(prompt) : valueIn(await readText('-'));
}

/** Editors and `echo` leave white space after a token, which nobody could see in it once it is stored. */
export const valueIn = (text: string) => (text.trimEnd().includes('\n') ? text.replace(/\r?\n$/, '') : text.trimEnd());

async function askUnseen(prompt: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true, historySize: 0 });
  process.stderr.write(`${prompt}: `);
  const lines: string[] = [];
  // A paste arrives all at once, so its other lines are here before the terminal closes.
  terminal.once('line', () => setImmediate(() => terminal.close()));
  for await (const line of terminal) lines.push(line);
  process.stderr.write('\n');

  const [value] = lines;
  if (value === undefined) throw new Failure('invalid', 'No value was given. Nothing was set.');
  if (lines.length > 1 || terminal.line) throw new Failure('invalid', 'Give a value of several lines by: < FILE');
  return value;
}
