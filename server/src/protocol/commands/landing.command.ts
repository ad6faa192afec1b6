import type { BoardRules } from '../board.js';
import { isShelved, type Card } from '../card.js';
import type { Landing, Push } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { evidenceOf, type CheckEvidence, type Evidence, type Subject } from '../evidence.js';
import { plainLine } from '../forge-text.js';
import { ranTheSameCommands } from '../gates/attempts.js';
import { isPublishing } from '../publishing.js';
import { verifyOf } from '../sections.js';
import { deliveryOf } from '../settings/delivery.js';
import { list, short } from '../text.js';
import { waiverOf } from '../waiver.js';
import { recordResults, type CheckResult } from './check.command.js';
import type { Situation } from './command.js';
import { forOrder, landed, returnToMend, setback, waitOn, type Obstacle } from './delivery.command.js';

// The merge queue's decisions. No interface offers these commands.

/** The checks that the card went through on its way to Done, and so must pass again once it is joined with the base. */
export function checksToLand(card: Card, { workflow }: BoardRules): CheckEvidence['kind'][] {
  const gates = workflow.path.flatMap(({ entry, exit }) => [...entry, ...exit]);
  const hasCommands = { fitness: true, criteria: (verifyOf(card.sections) ?? []).length > 0 };
  return (['fitness', 'criteria'] as const).filter(
    (gate) => gates.includes(gate) && hasCommands[gate] && !waiverOf(card, gate),
  );
}

export const landingNeedsCi = (card: Card, board: BoardRules) => deliveryOf(board).ci && !waiverOf(card, 'ci');

/** No pause holds up finding out what became of a push. */
export const mayGoOn = (board: BoardRules, card: Card) =>
  card.delivery?.push !== undefined || !(board.paused || isShelved(card));

export const stillLands = (board: BoardRules, orderId: number | undefined) => (card: Card) =>
  card.delivery?.order?.id === orderId && mayGoOn(board, card);

export const sendBackToMend = (orderId: number, reason: string) =>
  forOrder(orderId, (situation) => returnToMend(situation, reason));

export const conflictWith = (base: string, files: string[]) =>
  `The change conflicts with ${base}${files.length > 0 ? ` in: ${list(files, 50)}` : ''}. ` +
  `Resolve that, and keep what ${base} has gained meanwhile.`;

export const waitForBase = (base: string, why: string): Obstacle => ({
  on: 'base',
  message: `${why} The card tries again when the base branch moves.`,
  needsPerson: true,
  commit: base,
});

/** It is nobody's failure, and uses up no try. */
export const waitForWorker = (why: string): Obstacle => ({
  on: 'worker',
  message: `Waiting for a worker. ${why}`,
  needsPerson: false,
});

export interface Findings {
  results: CheckResult[];
  /** Checks that did not run again, since these very files passed them on an earlier try. */
  passed: CheckEvidence[];
}

/** So a forge that refuses a merge ten times costs one run of the checks. */
export function earlierPasses(
  card: Card,
  evidence: Evidence[],
  subject: Pick<Subject, 'tree' | 'baseTree' | 'policy'>,
) {
  return (['fitness', 'criteria'] as const).flatMap((kind) => {
    const last = evidenceOf(kind, { evidence }).findLast(({ tree }) => tree === subject.tree);
    const isSame = last?.forLanding && last.baseTree === subject.baseTree && last.policy === subject.policy;
    return isSame && last.outcome === 'pass' && ranTheSameCommands(last, card) ? [last] : [];
  });
}

/** Records what the checks found. This is the only place where a push begins: on a pass of each, of these very files. */
export const judgeCombination = (
  orderId: number,
  baseBranch: string,
  combination: Push,
  results: CheckResult[],
  passed: CheckEvidence[] = [],
) =>
  forOrder(orderId, (situation, order): CardEvent[] => {
    const { card, board } = situation;
    const recorded = recordResults(situation, results);
    const standing = [...recorded.map(({ evidence }) => evidence), ...passed].filter(
      (record) => record.tree === combination.tree && ranTheSameCommands(record, card),
    );
    const verdicts = checksToLand(card, board).map((kind) => standing.find((record) => record.kind === kind));
    // A waiver has changed while they ran, or a pause has come. The card keeps its place, and is looked at afresh.
    if (!verdicts.every((verdict) => verdict !== undefined) || isShelved(card) || board.paused) return recorded;
    // A request that was merged while it is being written to would be opened anew.
    if (isPublishing(card, board)) return recorded;

    const failures = verdicts.filter(({ outcome }) => outcome === 'fail');
    const other = verdicts.find(({ outcome }) => outcome !== 'pass');
    if (failures.length > 0)
      return [...recorded, ...sendBack(situation, `${baseBranch} (${short(combination.onto)})`, failures)];
    if (other?.outcome === 'fault')
      return [...recorded, ...setback(situation, order, `A fault of the machine: ${other.summary}`)];
    if (other) return [...recorded, ...waitOn(card, waitForBase(combination.onto, other.summary))];
    return [...recorded, { type: 'push_begun', push: combination }];
  });

const sendBack = (situation: Situation, base: string, failures: CheckEvidence[]) =>
  returnToMend(
    situation,
    [
      `The change fails once it is joined with ${base}.`,
      ...failures.flatMap(({ summary, output }) => [summary, output]),
    ]
      .filter(Boolean)
      .join('\n\n'),
  );

export const confirmLanding = (orderId: number, arrival: Omit<Landing, 'by' | 'at'>) =>
  forOrder(orderId, (situation, order) => {
    const by = arrival.method === 'hand' ? 'Someone' : order.by.name;
    const { card, board, now } = situation;
    const request = deliveryOf(board).by === 'pull_request' && arrival.method !== 'hand' && card.pullRequest;
    const merged = request ? [{ type: 'pull_request_turned', number: request.number, state: 'merged' } as const] : [];
    return [...merged, ...landed(situation, card.delivery?.commit ?? '', { ...arrival, by, at: now })];
  });

/** Why the base does not hold the push. With none of these, the server went down before it could push. */
export interface Miss {
  obstacle?: Obstacle | null;
  failure?: string;
  baseHasMoved: boolean;
}

export const abandonPush = (orderId: number, { obstacle, failure, baseHasMoved }: Miss) =>
  forOrder(orderId, (situation, order) => {
    const failed = { type: 'push_failed' } as const;
    if (baseHasMoved)
      return [failed, ...setback(situation, order, 'The base branch moved while the checks ran.', true)];
    if (obstacle) return [failed, ...waitOn(situation.card, obstacle)];
    return [failed, ...setback(situation, order, failure ?? 'The server stopped before the push.', !failure)];
  });

/** The commit that lands. Its trailer names the card. An outsider's title must close no other issue. */
export const landingMessage = ({ id, title, issue }: Card) =>
  `${issue ? plainLine(title, Infinity) : title.replace(/\s+/g, ' ')}\n\nSluice-Card: ${id}`;
