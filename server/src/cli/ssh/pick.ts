import { createInterface } from 'node:readline';
import { Failure, output, table } from '../output.js';
import { hostsIn, usersSshConfig } from './hosts.js';

const USAGE = 'sluice worker ssh HOST';

/** Suggests the hosts of an SSH config. Only a person at a terminal can pick one. */
export async function pickHost(config = usersSshConfig()): Promise<string | undefined> {
  const hosts = hostsIn(config);
  if (hosts.length === 0 || output.json || !process.stdin.isTTY || !process.stdout.isTTY) {
    output.result({ hosts }, hosts.join('\n') || `${config} names no hosts.`);
    output.note(`Start a worker with: ${USAGE}`);
    return undefined;
  }

  output.note(table(hosts.map((host, index) => [`${index + 1}`, host])));
  const answer = await ask('Start a worker on which? Its number or name, or Enter for none: ');
  const host = hosts.find((name) => name === answer) ?? hosts.find((_, index) => `${index + 1}` === answer);
  if (answer && !host) throw new Failure('invalid', `"${answer}" is none of those. For another host: ${USAGE}`);
  return host;
}

/** Ctrl-C and Ctrl-D answer nothing. */
async function ask(prompt: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt });
  try {
    terminal.prompt();
    for await (const line of terminal) return line.trim();
    return '';
  } finally {
    terminal.close();
  }
}
