import { execFileSync } from 'node:child_process';

/** The command lines of the live processes that mention this text. */
export const processesNaming = (text) =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(text));

/** Waits, by looking again, until there are none. A process that is not our child sends no event when it ends. */
export async function untilNoneNames(text, seconds = 20) {
  const deadline = Date.now() + seconds * 1000;
  while (processesNaming(text).length > 0 && Date.now() < deadline) await new Promise(setImmediate);
  return processesNaming(text);
}
