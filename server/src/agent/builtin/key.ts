import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';

/** The place of `env_start` among the fields of /proc/self/stat that follow the program's name. */
const ENVIRONMENT_START = 47;

/** Reads the key from a variable, and takes it out of what commands inherit, or can read of this process. */
export function takeKey(name: string): string | undefined {
  const key = process.env[name]?.trim();
  if (!key) return undefined;
  Reflect.deleteProperty(process.env, name);
  if (process.platform === 'linux') blankInProc(name);
  return key;
}

/** /proc/PID/environ shows the memory that held the variables at the start, whatever has been unset since. */
function blankInProc(name: string): void {
  const variables = `\0${readFileSync('/proc/self/environ', 'latin1')}`;
  const offset = variables.indexOf(`\0${name}=`);
  if (offset < 0) return;
  const start = Number(readFileSync('/proc/self/stat', 'latin1').split(') ').at(-1)?.split(' ')[ENVIRONMENT_START]);
  const blanks = Buffer.alloc(variables.indexOf('\0', offset + 1) - offset - 1);
  const memory = openSync('/proc/self/mem', 'r+');
  writeSync(memory, blanks, 0, blanks.length, start + offset);
  closeSync(memory);
}
