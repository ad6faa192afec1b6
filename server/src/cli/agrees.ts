import { createInterface } from 'node:readline/promises';
import { output } from './output.js';

/** With no person at a terminal to ask, the answer is no. */
export async function agrees(question: string): Promise<boolean> {
  if (output.json || !process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D are answers too.
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
