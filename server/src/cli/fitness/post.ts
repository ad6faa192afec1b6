import { setTimeout as delay } from 'node:timers/promises';
import type { FitnessReport } from '../../fitness/report.js';
import { setting } from '../../infra/config/paths.js';
import { clip, jsonIn, list, messageOf, oneLine, short } from '../../protocol/text.js';
import { Failure } from '../output.js';
import type { Checkout } from './checkout.js';

const PAUSES_BEFORE_RETRIES_MS = [250, 1_000, 2_000];
const ANSWER_WITHIN_MS = 30_000;

export interface PostOptions {
  board?: string;
  commit?: string;
  dryRun?: boolean;
}

interface Destination {
  url: URL;
  token: string;
  commit: string;
}

interface Receipt {
  commit: string;
  cards: string[];
}

export const cannotPost = (why: string) => new Failure('invalid', `Cannot post: ${why}`);

/** Where the report will go, and the commit that it will speak for. It throws unless a run here could speak for one. */
export function preparePost(checkout: Checkout, options: PostOptions): Destination {
  if (options.dryRun) throw cannotPost('a dry run is not evidence.');

  const [server, token, board] = [setting('URL'), setting('TOKEN'), options.board || setting('BOARD')];
  if (!server || !token || !board) {
    const missing = [!server && 'SLUICE_URL', !token && 'SLUICE_TOKEN', !board && 'SLUICE_BOARD or --board'];
    throw cannotPost(`set ${missing.filter(Boolean).join(', and ')}.`);
  }
  const address = `${server.trim().replace(/\/+$/, '')}/api/boards/${encodeURIComponent(board.trim())}/fitness`;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) throw cannotPost('SLUICE_URL is no http(s) address.');

  const commit = checkout.commit('HEAD');
  const expected = options.commit?.trim().toLowerCase() ?? commit;
  if (expected.length < 7 || !commit.startsWith(expected)) {
    throw cannotPost(
      `HEAD is ${short(commit)}, not "${expected}". Check out the branch's head, and not a merge of it.`,
    );
  }
  const modified = checkout.modified();
  if (modified.length > 0) throw cannotPost(`these files differ from HEAD: ${list(modified)}.`);
  return { url: new URL(address), token, commit };
}

/** Posting twice is harmless, so it tries again whenever the server may not have heard. */
export async function post(to: Destination, report: FitnessReport, signal: AbortSignal): Promise<Receipt | Failure> {
  let outcome = await postOnce(to, report, signal);
  for (const pause of PAUSES_BEFORE_RETRIES_MS) {
    if (!(outcome instanceof Failure && outcome.code === 'unavailable')) break;
    await delay(pause, null, { signal });
    outcome = await postOnce(to, report, signal);
  }
  return outcome;
}

async function postOnce({ url, token, commit }: Destination, report: FitnessReport, signal: AbortSignal) {
  const { postJson } = await import('../http.js');
  const failure = (code: string, why: string) => new Failure(code, `The report did not reach ${url.origin}: ${why}`);
  const timeUp = AbortSignal.timeout(ANSWER_WITHIN_MS);
  try {
    const { status, body } = await postJson(url, token, { commit, report }, AbortSignal.any([signal, timeUp]));
    const { cards, errors } = readAnswer(body);
    if (status === 200 && Array.isArray(cards)) return { commit, cards: cards.map(String) };
    const why = `HTTP ${status}, ${clip(oneLine(errors?.[0]?.message ?? body), 500) || 'with no reason given'}`;
    return failure(status >= 500 || status === 429 ? 'unavailable' : 'refused', why);
  } catch (error) {
    return failure('unavailable', timeUp.aborted ? `no answer within ${ANSWER_WITHIN_MS / 1000} s` : messageOf(error));
  }
}

/** A proxy may answer in place of Sluice, with anything at all. */
function readAnswer(body: string): { cards?: unknown; errors?: { message?: string }[] } {
  return { ...(jsonIn(body) as object) };
}
