import type { Run, RunEnding } from '../card.js';
import { castingsLeft } from '../casting.js';
import type { CardEvent } from '../events.js';
import { supervisionOf } from '../settings/supervision.js';
import type { Overspend } from '../spending.js';
import { clip } from '../text.js';
import { accept, type Command, type Situation } from './command.js';
import { endRun, needs, restaff } from './staffing.js';

// How a run that ends badly is followed up. Each names the run, so that a late word from an old one does nothing.

/** How often a run's worker may die under it, in one lane, before a person must look. */
const MAX_RESTARTS = 5;

const LONGEST_WAIT_MS = 60 * 60_000;

/** `patience` scales the wait before a retry, since an outage lasts longer than a crash. With none, no retry could help. */
const FAILURES = {
  not_installed: { ending: 'failed_to_start', did: 'could not start', patience: null },
  misconfigured: { ending: 'failed_to_start', did: 'could not start', patience: null },
  not_signed_in: { ending: 'not_signed_in', did: 'is not signed in', patience: null },
  failed_to_start: { ending: 'failed_to_start', did: 'could not start', patience: 1 },
  machine_fault: { ending: 'machine_fault', did: 'met a fault of the machine', patience: 15 },
  crashed: { ending: 'crashed', did: 'stopped unexpectedly', patience: 1 },
  stalled: { ending: 'stalled', did: 'stalled', patience: 1 },
  looping: { ending: 'looping', did: 'went round in circles', patience: 1 },
  provider_error: { ending: 'provider_error', did: 'got no answer from its model', patience: 15 },
} satisfies Record<string, { ending: RunEnding; did: string; patience: number | null }>;

export interface Failure {
  kind: keyof typeof FAILURES;
  cause: string;
}

const ifHolding = (runId: string, decide: (situation: Situation, run: Run) => CardEvent[]): Command<undefined> => ({
  decide: (situation) =>
    situation.card.run?.id === runId ? accept(...decide(situation, situation.card.run)) : accept(),
});

export const failRun = (runId: string, failure: Failure) =>
  ifHolding(runId, (situation, run) => failed(situation, run, failure));

/** The same agent tries again after a wait that grows, then the fallback, and then a person is asked. */
export function failed({ card, board, now }: Situation, run: Run, { kind, cause }: Failure): CardEvent[] {
  const { ending, did, patience } = FAILURES[kind];
  const message = clip(`${run.holder.name}${run.agent ? ` (${run.agent})` : ''} ${did}: ${cause}`, 4000);
  if (!run.agent) return [...endRun(card, ending, message), needs('run_failed', message)];

  const failure = { agent: run.agent, isFinal: patience === null };
  const failures = [...card.failures, failure];
  const own = failures.filter(({ agent }) => agent === run.agent).length;
  // What a session holds may be the very thing that makes it fail, so it is resumed only once. An outage is not its doing.
  const keepsSession = kind !== 'looping' && (own === 1 || patience !== 1);
  const events: CardEvent[] = [...endRun(card, ending, message), { type: 'attempt_failed', failure, keepsSession }];

  const [next] = castingsLeft({ ...card, failures }, board);
  if (!next) {
    const attempts = failures.length > 1 ? `After ${failures.length} attempts, ` : '';
    return [...events, needs('run_failed', attempts + message)];
  }
  const queued = restaff(card, board);
  if (next.agent !== run.agent || queued.length === 0) return [...events, ...queued];
  const wait = supervisionOf(board).retry_seconds * 1000 * (patience ?? 1) * 4 ** (own - 1);
  return [
    ...events,
    ...queued,
    { type: 'run_held', hold: { reason: 'retry', until: now + Math.min(wait, LONGEST_WAIT_MS) } },
  ];
}

/** No attempt is used up. The next run waits for the agent's pause to end, or goes to the fallback. */
export const hitUsageLimit = (runId: string, message: string) =>
  ifHolding(runId, ({ card, board }) => [...endRun(card, 'usage_limit', clip(message, 4000)), ...restaff(card, board)]);

export const exceedBudget = (runId: string, over: Overspend) =>
  ifHolding(runId, (situation) => outOfBudget(situation, over));

export function outOfBudget({ card, board }: Situation, { scope, measure, message }: Overspend): CardEvent[] {
  const ended = endRun(card, scope === 'run' && measure === 'minutes' ? 'timed_out' : 'over_budget', message);
  // A move that is being checked may yet take the card on, and costs nothing.
  if (scope === 'day' || card.request) return [...ended, ...restaff(card, board)];
  return [
    ...ended,
    needs('budget', `${message} A retry gives it as much again. The setting is budgets.${scope}.${measure}.`),
  ];
}

const INTERRUPTIONS = {
  stopped: { ending: 'interrupted', message: 'The server was stopped.' },
  disk_full: { ending: 'interrupted', message: 'The disk was full.' },
  died: { ending: 'interrupted', message: 'The server died.' },
  gone: { ending: 'interrupted', message: 'Its worker is gone.' },
  lost: { ending: 'lease_lost', message: 'Its worker stopped renewing its lease.' },
} as const;

export type Interruption = keyof typeof INTERRUPTIONS;

/** Nothing plays the run any more. A new one carries on in the same worktree, and the same session if it can. */
export const interruptRun = (runId: string, how: Interruption): Command<undefined> => ({
  ...ifHolding(runId, (situation) => interruption(situation, how)),
  ...(how === 'disk_full' && { despiteFullDisk: true }),
});

export function interruption({ card, board }: Situation, how: Interruption): CardEvent[] {
  const { ending, message } = INTERRUPTIONS[how];
  const ended = endRun(card, ending, message);
  if (how === 'stopped' || how === 'disk_full') return [...ended, ...restaff(card, board)];
  const capped = needs('cap', `The card's run has been cut short ${card.restarts + 1} times. ${message}`);
  return [...ended, { type: 'restarted' }, ...(card.restarts < MAX_RESTARTS ? restaff(card, board) : [capped])];
}
