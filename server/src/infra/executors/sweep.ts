import { readFileSync } from 'node:fs';
import { endTagged, noteBystanders } from './tagged-processes.js';

/** To list the machine's processes can take longer than a quick command, so those that start this close together share a list. */
const SHARED_FOR_MS = 100;
/** Too short a time for the system to run through its process ids. */
const QUICK_MS = 1_000;

let note: { at: number; bystanders: () => string[] } | undefined;

/** The id that Linux gave out last. Other systems, and some sandboxes, do not say. */
function lastProcessId(): number | null {
  try {
    return Number(readFileSync('/proc/sys/kernel/ns_last_pid', 'latin1'));
  } catch {
    return null;
  }
}

/** Call it before a command starts. What it returns ends all that the command left, once that has exited. */
export function prepareSweep(tag: string): (pid: number | undefined) => Promise<void> {
  const began = performance.now();
  if (!note || began - note.at > SHARED_FOR_MS) note = { at: began, bystanders: noteBystanders() };
  const { bystanders } = note;
  return async (pid) => {
    const startedNothing = performance.now() - began < QUICK_MS && lastProcessId() === pid;
    if (!startedNothing) await endTagged(tag, bystanders());
  };
}
