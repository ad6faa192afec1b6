import { difference } from 'es-toolkit';
import { denyTool } from '../authority.js';
import { closeCustody, needsToCloseCustody } from '../authorship.js';
import { MAX_NOTE_LENGTH } from '../card-input.js';
import type { Card } from '../card.js';
import { denyFinal } from '../delivery.js';
import type { CardEvent } from '../events.js';
import type { Needs } from '../facts.js';
import { isIn } from '../graph/linked.js';
import { isGoal, openProposal, type Proposal } from '../graph/links.js';
import { denySharing } from '../graph/span.js';
import { MAX_SUB_CARDS, outsideOf, retiredBy, type Split } from '../graph/split.js';
import { conflict, invalid, Refusal } from '../refusal.js';
import { repositoryNamed } from '../repository.js';
import { clip, list } from '../text.js';
import type { Lane, Workflow } from '../workflow.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { denyUnknown, stepBack } from './depend.command.js';
import { cancelRequest, endRun, needs, staff } from './staffing.js';
import { forTeammates } from './teammates.js';

// All that comes before a split is made: what a split may be, an agent's proposal, and a person's answers.

/** The first split and the new plans of one goal, an agent's proposals for it, and the goals above a card. */
const MAX_ROUNDS = 5;
const MAX_PROPOSALS = 10;
const MAX_DEPTH = 3;

export const needsToSplit = (card: Card, split: Split): Needs => ({
  ...needsToCloseCustody(card),
  links: outsideOf(split),
});

/** Why the card can take no split or new plan at all, if that is so. */
export function denyAnySplit(card: Card, workflow: Workflow): Refusal | undefined {
  const { id, rounds = 0, depth = 0, pullRequest } = card;
  const lane = workflow.lane(card.lane);
  const final = denyFinal(card);
  if (final) return final;
  if (workflow.isLast(lane)) return conflict(`${id} is in ${lane.name} already.`);
  if (card.archived) return conflict(`${id} is archived.`);
  if (pullRequest?.state === 'open') return conflict(`${id} has pull request #${pullRequest.number}. Close it first.`);
  if (card.isPart)
    return conflict(`${id} lands together with the rest of ${card.parent}. Give that a new plan instead.`);
  if (depth >= MAX_DEPTH) return conflict(`${id} has ${depth} goals above it, which is the limit.`);
  return rounds >= MAX_ROUNDS ? conflict(`${id} has had ${rounds} plans, which is the limit.`) : undefined;
}

type Seen = Pick<Situation, 'card' | 'board' | 'facts'>;

export function denySplit(situation: Seen, split: Split): Refusal | undefined {
  const { card, board } = situation;
  return (
    denyAnySplit(card, board.workflow) ??
    denyRetiring(situation, split) ??
    denyCount(card, split) ??
    denyTwins(situation, split) ??
    split.cards.map(({ repository }) => repositoryNamed(board, repository)).find((name) => name instanceof Refusal) ??
    denySharing(card, split, board, situation.facts.links) ??
    denyUnknown(situation, outsideOf(split))
  );
}

function denyRetiring({ card, facts }: Seen, split: Split): Refusal | undefined {
  const retired = retiredBy(split);
  const strangers = difference(retired, card.subCards ?? []);
  if (strangers.length > 0) return invalid(`Only a sub-card of ${card.id} can be retired, and not ${list(strangers)}.`);
  const landed = facts.links?.find((link) => retired.includes(link.id) && isIn(link));
  if (landed) return conflict(`${landed.id} has landed, so it stays.`);
  const needed = outsideOf(split).find((id) => retired.includes(id));
  return needed === undefined ? undefined : invalid(`This plan retires ${needed}, so no new card can depend on it.`);
}

function denyCount(card: Card, split: Split): Refusal | undefined {
  const [made, retired] = [split.cards.length, retiredBy(split).length];
  if (!isGoal(card) && made < 2) return invalid('A split needs at least 2 cards.');
  if (made + retired === 0) return invalid('This plan changes nothing. Give it `cards`, or sub-cards to `drop`.');
  const count = (card.subCards?.length ?? 0) + made - retired;
  if (count === 0) return invalid('This plan leaves the goal with no sub-card. Archive the goal instead.');
  return count > MAX_SUB_CARDS ? invalid(`A goal has at most ${MAX_SUB_CARDS} sub-cards.`) : undefined;
}

/** A split that is sent twice, or a new plan that lists a card which goes on anyway, would have its work done twice. */
function denyTwins({ card, facts }: Seen, split: Split): Refusal | undefined {
  const kept = difference(card.subCards ?? [], retiredBy(split));
  const twin = facts.links?.find(
    ({ id, title }) => kept.includes(id) && split.cards.some((part) => part.title === title),
  );
  return (
    twin &&
    conflict(`${twin.id} is already "${clip(twin.title, 100)}". Leave that card out, or name it in \`replaces\`.`)
  );
}

/** Whoever has the card lets go of it, and no move of its own is pending any more. */
export const putDown = ({ card, facts, actor }: Situation, why: string): CardEvent[] => [
  ...cancelRequest(card, why),
  ...endRun(card, card.run?.holder.id === actor.id ? 'finished' : 'superseded'),
  ...closeCustody(card, facts),
];

/** An agent's split makes nothing. `flaw` is what other cards say against it, such as a cycle. */
export const proposeSplit = (split: Split, flaw?: Refusal): Command => ({
  needs: (card) => needsToSplit(card, split),
  decide(situation) {
    const { card, board, actor } = situation;
    const denied = denyTool('split_card', situation);
    if (denied) return refuse('split', denied);
    if (board.workflow.lane(card.lane).holding) return refuse('split', conflict('A blocked card takes no proposal.'));
    const refusal = denyProposal(card) ?? denySplit(situation, split) ?? flaw;
    if (refusal) return { events: [], answer: refusal };

    const what = isGoal(card) ? 'a new plan' : `a split into ${split.cards.length} cards`;
    const how = split.together ? ', as one change that spans repositories' : '';
    return accept(
      ...putDown(situation, 'A split was proposed.'),
      { type: 'split_proposed', proposal: { id: card.version + 1, by: actor.name, split } },
      needs('split', `${actor.name} proposes ${what}${how}. Confirm, edit or reject it.`),
    );
  },
});

const denyProposal = ({ id, proposals = 0 }: Card) =>
  proposals >= MAX_PROPOSALS
    ? conflict(`Agents have proposed ${proposals} splits of ${id}, which is the limit. A person can still split it.`)
    : undefined;

/** With `proposalId`, a person answers only the proposal that they saw. */
export function proposalToAnswer(card: Card, proposalId?: number | null): Proposal | Refusal {
  const proposal = openProposal(card);
  if (!proposal) return conflict(`No split of ${card.id} waits for an answer.`);
  return proposal.id === (proposalId ?? proposal.id) ? proposal : conflict('Another proposal has taken its place.');
}

const denyNote = (note: string) =>
  note.length > MAX_NOTE_LENGTH ? invalid(`A note holds at most ${MAX_NOTE_LENGTH} characters.`) : undefined;

/** The note is a comment, so the lane's specialist reads it when it takes the card again. */
export const rejectSplit = (note: string, proposalId?: number | null) =>
  forTeammates('rejection', undefined, ({ card, board }) => {
    if (!note.trim()) return invalid('Say what is wrong with the split. Whoever proposes the next one reads it.');
    const proposal = proposalToAnswer(card, proposalId);
    if (proposal instanceof Refusal) return proposal;
    const titles = proposal.split.cards.map(({ title }) => `"${clip(title, 100)}"`);
    const text = `I rejected the proposed split${titles.length > 0 ? ` (${list(titles)})` : ''}. ${note.trim()}`;
    return (
      denyNote(note) ??
      accept(
        { type: 'split_rejected' },
        { type: 'commented', text },
        ...staff(card, board, board.workflow.lane(card.lane)),
      )
    );
  });

/** The lane, at or before the goal's own, whose specialist can propose a new plan. */
function replanningLane(card: Card, workflow: Workflow): Lane | undefined {
  const reached = workflow.path.slice(0, workflow.path.indexOf(workflow.lane(card.lane)) + 1);
  return reached.findLast(
    ({ id, specialist }) => specialist?.tools.includes('split_card') && !card.skipped?.includes(id),
  );
}

export function denyReplan(card: Card, { workflow, manual }: Situation['board']): Refusal | undefined {
  if (!isGoal(card)) return conflict(`${card.id} has no sub-cards.`);
  if (card.run) return conflict(`${card.run.holder.name} already has ${card.id}.`);
  if (card.pausedBy !== undefined) return conflict(`${card.id} is paused. Resume it first.`);
  if (manual || !replanningLane(card, workflow))
    return conflict('No specialist of this board plans. Write the plan yourself.');
  return denyAnySplit(card, workflow) ?? denyProposal(card);
}

export const askForNewPlan = (note?: string | null) =>
  forTeammates('replan', needsToCloseCustody, (situation) => {
    const { card, board } = situation;
    const lane = replanningLane(card, board.workflow) ?? board.workflow.first;
    return (
      denyReplan(card, board) ??
      denyNote(note ?? '') ??
      accept(
        ...(lane.id === card.lane ? [] : stepBack(situation, lane, 'It needs a new plan.')),
        ...(note?.trim() ? [{ type: 'commented', text: note.trim() } as const] : []),
        { type: 'replan_asked' },
        ...staff({ ...card, isReplanning: true }, board, lane),
      )
    );
  });
