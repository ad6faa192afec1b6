import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

/** The command lines of the live processes that mention this text. */
export const processesNaming = (text) => commandLines().filter((line) => line.includes(text));

/** Waits, by looking again, until there are none. A process that is not our child sends no event when it ends. */
export async function untilNoneNames(text, seconds = 20) {
  const deadline = Date.now() + seconds * 1000;
  while (processesNaming(text).length > 0 && Date.now() < deadline) await delay(50);
  return processesNaming(text);
}

/** A slim Linux image has no `ps`, and macOS has no /proc. */
function commandLines() {
  if (process.platform !== 'linux')
    return execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return [readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')];
      } catch {
        return []; // It ended since the listing.
      }
    });
}
