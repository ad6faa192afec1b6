import { compact, groupBy, partition } from 'es-toolkit';
import { needsToCloseCustody } from '../authorship.js';
import { isShelved, type Attention, type Card } from '../card.js';
import { whyFinal } from '../delivery.js';
import { spelledOut } from '../diff.js';
import type { CardEvent } from '../events.js';
import { gatesBetween } from '../gates/gates.js';
import { LINK_WAITS } from '../graph/links.js';
import { summaryOf, type Batch } from '../line-comments.js';
import type { ForgeFinding, Push } from '../news.js';
import { placeOnPath } from '../route.js';
import { short } from '../text.js';
import type { Lane, Workflow } from '../workflow.js';
import type { Command, Situation } from './command.js';
import { decideMove } from './move.command.js';
import { cancelOrder } from './order.command.js';
import { laneToMend } from './send-back.command.js';
import { endWork, staff } from './staffing.js';

// Where a card goes when its pull request calls for more work, wherever the card is by then.

/** The reasons for it. However many come at once, the card goes back once. */
export interface Demands {
  push?: { reason: string; isTakenIn: boolean };
  failure?: string;
  batches: Batch[];
}

/** Each move back counts against the card's send-backs, so no round trip through the forge goes on for ever. */
export function rework(situation: Situation, { push, failure, batches }: Demands): CardEvent[] {
  const { card, board } = situation;
  const { workflow } = board;
  const sent = batches.map((batch) => ({ type: 'review_sent', batch }) as const);
  const reason = compact([push?.reason, ...batches.map(summaryOf), failure]).join('\n\n');
  const needsMending = failure !== undefined || batches.length > 0 || !push?.isTakenIn;
  const to = (needsMending ? undefined : laneToJudge(workflow, card)) ?? laneToMend(workflow, card);
  const isBlocked = workflow.lane(card.lane).holding;

  // Only a move lifts a block, and the forge has no say in that.
  const move = to && to.id !== card.lane && !isBlocked && decideMove(situation, { to: to.id, reason });
  if (move && move.answer.outcome === 'moved') return [...sent, ...move.events];
  // A card that stays keeps the reason for which it came, so its brief tells of the push as a comment.
  const noted = push ? [{ type: 'commented', text: push.reason } as const] : [];
  return [...sent, ...noted, ...(to && !(isBlocked && card.run) ? beginAgain(situation) : [])];
}

/** The gates that judge what a commit holds. */
const OF_THE_COMMIT = ['committed', 'scope', 'fitness', 'criteria', 'ci', 'approval'];

/** The lane after the one where code is written, if no gate that judges a commit lies only behind it. */
function laneToJudge(workflow: Workflow, card: Card): Lane | undefined {
  const built = laneToMend(workflow, card);
  const next = built && workflow.after(built);
  if (!next || workflow.isLast(next) || built === placeOnPath(workflow, card)) return undefined;
  // Where a move can go past a lane, no gate is sure to lie ahead.
  if (workflow.path.some((lane, place) => workflow.onward(lane).some((to) => to !== workflow.path[place + 1])))
    return undefined;
  const ahead = workflow.path.slice(workflow.path.indexOf(next)).flatMap(({ exit }, step, lanes) => {
    return [...exit, ...(lanes[step + 1]?.entry ?? [])];
  });
  const skipped = gatesBetween(built, next).filter((gate) => OF_THE_COMMIT.includes(gate) && !ahead.includes(gate));
  return skipped.length === 0 ? next : undefined;
}

/** After these a card would go forward with no run, and so with nobody to read the news. */
const WAITS_AT_A_GATE: Attention['reason'][] = [
  'gate',
  'base',
  'approval',
  'plan_approval',
  'wip',
  'ci',
  'publish',
  ...LINK_WAITS,
];

/** Only a person sets it going again. */
export const isHalted = ({ attention, run }: Card) =>
  attention !== null && !WAITS_AT_A_GATE.includes(attention.reason) && !run;

/** Whoever has the card was briefed before the news, and loses it. A card that was stopped, or is at a cap, stays so. */
function beginAgain(situation: Situation): CardEvent[] {
  const { card, board } = situation;
  if (isHalted(card) || card.run?.state === 'queued') return [];
  return [
    ...endWork(situation, 'There is news from the pull request.'),
    { type: 'left_to_lane' },
    ...staff(card, board, board.workflow.lane(card.lane)),
  ];
}

/**
 * Frees the worktree for someone else's commit, and answers whether it may be brought in. The holder's account is
 * settled first, or a reviewer would count as having written that commit.
 */
export const makeRoomForPush = (from: string): Command<boolean> => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const { card } = situation;
    if (card.pullRequest?.head !== from || whyFinal(card) || isShelved(card)) return { events: [], answer: false };
    const why = 'Someone else pushed to the pull request.';
    return { events: [...cancelOrder(card, why), ...endWork(situation, why)], answer: true };
  },
});

export function reasonOfPush(head: string, { from, kind, trouble }: Push): string {
  const what = `Someone else ${kind === 'forced' ? 'force-pushed' : 'pushed'} ${short(head)} to the pull request`;
  if (trouble === undefined) return `${what}, and the card's branch now holds it. No earlier proof covers it.`;
  const [old, pushed] = [from.slice(0, 12), head.slice(0, 12)];
  const command = kind === 'forced' ? `git rebase --onto ${pushed} ${old}` : `git merge ${pushed}`;
  return `${what}. Bring it in with \`${command}\`, and keep both their work and the card's.\n${trouble}`;
}

/** One for each author, as if they had sent it from Sluice's own review page. */
export function batchesOf(findings: ForgeFinding[], commit: string): Batch[] {
  return Object.values(groupBy(findings, ({ author }) => `@${author}`)).map((theirs) => {
    const [placed, unplaced] = partition(theirs, ({ place }) => place !== null);
    return {
      id: `forge-${theirs[0]?.id}`,
      author: spelledOut(theirs[0]?.author ?? ''),
      commit,
      note: compact(unplaced.map(({ text }) => text)).join('\n\n'),
      comments: placed.flatMap(({ id, text, place }) => (place ? { id, commit, side: 'new', text, ...place } : [])),
    };
  });
}
