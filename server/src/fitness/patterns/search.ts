import { once } from 'node:events';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import { withinTime } from '../../protocol/time-limit.js';

/** How long a search may hold up this thread, and how long it may then take on one of its own. */
const INLINE_MS = 50;
const LIMIT_SECONDS = 5;

export type Which = 'first' | 'last';

/** The whole match and then its groups, or null if there is none. */
type Found = (string | undefined)[] | null;

/** Searches text that others control, where a pattern can take years. It is refused if it takes too long. */
export async function search(pattern: RegExp, text: string, which: Which = 'first'): Promise<Found | Refusal> {
  const found = withinTime(INLINE_MS, () => find(pattern, text, which));
  return found === undefined ? searchOnThread(pattern, text, which) : found;
}

async function searchOnThread(...workerData: Parameters<typeof find>): Promise<Found | Refusal> {
  const { Worker } = await import('node:worker_threads');
  const source = `const { parentPort, workerData } = require('node:worker_threads');
    parentPort.postMessage((${find.toString()})(...workerData));`;
  const worker = new Worker(source, { eval: true, execArgv: [], workerData });
  const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  try {
    const [found] = (await once(worker, 'message', { signal })) as [Found];
    return found;
  } catch {
    return invalid(`the search ${signal.aborted ? `took more than ${LIMIT_SECONDS} s` : 'ran out of memory'}`);
  } finally {
    await worker.terminate();
  }
}

/** Its source is sent to the thread, so it may use nothing from around it. */
function find(pattern: RegExp, text: string, which: Which): Found {
  let found = null;
  for (found of text.matchAll(new RegExp(pattern, `${pattern.flags}g`))) if (which === 'first') break;
  return found && [...found];
}
