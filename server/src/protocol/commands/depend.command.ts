import { difference, intersection } from 'es-toolkit';
import { asId, boardKeyOf, isTeammate, signatureOf } from '../actor.js';
import { denyTool } from '../authority.js';
import { needsToCloseCustody } from '../authorship.js';
import type { Card } from '../card.js';
import { denyFinal } from '../delivery.js';
import type { CardEvent } from '../events.js';
import { waitingFor } from '../gates/dependencies.gate.js';
import { GATES } from '../gates/gates.js';
import { isGoal, isPastWaiting, waitsForCards } from '../graph/links.js';
import { isReadyFor } from '../graph/span.js';
import { MAX_DEPENDENCIES } from '../graph/split.js';
import { conflict, forbidden, invalid, notFound, Refusal } from '../refusal.js';
import { forwardRoute, placeOnPath } from '../route.js';
import type { Draft } from '../sections.js';
import { clip, list } from '../text.js';
import { waiverOf } from '../waiver.js';
import type { Lane } from '../workflow.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { cross } from './move.command.js';
import { cancelRequest, needs, quietly } from './staffing.js';

export interface DependencyChange {
  add?: string[] | null;
  remove?: string[] | null;
}

/** The store refuses a cycle, since only there can it see the edits of rivals. */
export function changeDependencies(change: DependencyChange): Command {
  const [add = [], remove = []] = [change.add, change.remove].map((ids) => [...new Set(ids?.map(asId))]);
  return {
    needs: (card) => ({ ...needsToCloseCustody(card), links: add.slice(0, MAX_DEPENDENCIES) }),
    decide(situation) {
      const { card, actor } = situation;
      const denied = denyTool('set_dependencies', situation);
      if (denied) return refuse('dependency', denied);
      const pinned = isTeammate(actor) ? [] : intersection(remove, card.pinned ?? []);
      if (pinned.length > 0) {
        const message = `A person set the dependency on ${list(pinned)}, so only a person may remove it.`;
        return refuse('dependency', forbidden(message, 'dependencies'));
      }
      const events = denyTooMany(add) ?? denyUnknown(situation, add) ?? relink(situation, add, difference(remove, add));
      return events instanceof Refusal ? { events: [], answer: events } : accept(...events);
    },
  };
}

const denyTooMany = (ids: string[]) =>
  ids.length > MAX_DEPENDENCIES ? invalid(`A card depends on at most ${MAX_DEPENDENCIES} others.`) : undefined;

/** Nothing that has yet to land should come to wait for a card that never will. */
export function denyUnknown({ card, facts }: Pick<Situation, 'card' | 'facts'>, ids: string[]): Refusal | undefined {
  const foreign = ids.find((id) => boardKeyOf(id) !== card.boardKey);
  if (foreign !== undefined) return invalid(`"${clip(foreign, 40)}" is not the id of a card of ${card.boardKey}.`);
  const lost = facts.links?.find(({ id, state }) => state === 'lost' && ids.includes(id));
  return lost && notFound(`${clip(lost.id, 40)} ${lost.trouble}`);
}

/** The ids of the board's cards in a story's `depends_on`. All else there, such as `none`, is a note for readers. */
export function namedIn(story: Draft | undefined, boardKey: string): string[] {
  const named = (story?.dependencies_and_sequencing as { depends_on?: string[] | null } | undefined)?.depends_on;
  if (!named?.length) return [];
  const id = new RegExp(`(?<![\\w/-])${boardKey}-[1-9]\\d{0,8}(?![\\w-])`, 'gi');
  return [...new Set(named.flatMap((entry) => entry.match(id) ?? []).map(asId))];
}

/** What writing this story does to the card's dependencies. An agent's story drops none that a person set. */
export function dependenciesOfStory(situation: Situation, story: Draft | undefined): CardEvent[] | Refusal {
  const { card, actor } = situation;
  if (!story) return [];
  const [before, after] = [namedIn(card.sections.story, card.boardKey), namedIn(story, card.boardKey)];
  const dropped = difference(difference(before, after), isTeammate(actor) ? [] : (card.pinned ?? []));
  return relink(situation, difference(after, before), dropped);
}

function relink(situation: Situation, add: string[], remove: string[]): CardEvent[] | Refusal {
  const { card, actor } = situation;
  const { dependsOn = [] } = card;
  const [added, removed] = [difference(add, dependsOn), intersection(remove, dependsOn)];
  const pinned = isTeammate(actor) ? difference(add, card.pinned ?? []) : [];
  if (added.length + removed.length + pinned.length === 0) return [];

  const final = denyFinal(card);
  if (final) return final;
  if (isGoal(card)) return conflict(`${card.id} is a goal. Give the dependency to the sub-cards that need it.`);
  const rest = denyTooMany([...difference(dependsOn, removed), ...added]) ?? returnToWait(situation, added);
  return rest instanceof Refusal ? rest : [{ type: 'dependencies_changed', added, removed, pinned }, ...rest];
}

/** A card that is past the gate is being built without that work. It goes back, and its branch keeps what it has. */
function returnToWait(situation: Situation, added: string[]): CardEvent[] | Refusal {
  const { card, board, facts } = situation;
  const { workflow } = board;
  const open = difference(added, facts.links?.filter((link) => isReadyFor(card, link)).map(({ id }) => id) ?? []);
  if (card.version === 0 || open.length === 0) return [];
  if (!isPastWaiting(workflow, placeOnPath(workflow, card))) return [];
  const lane =
    workflow.path.findLast((one) => !isPastWaiting(workflow, one) && !card.skipped?.includes(one.id)) ?? workflow.first;
  if (workflow.lane(card.lane).holding) {
    return conflict(`${card.id} was blocked past the dependencies gate. Move it to ${lane.name} first.`);
  }
  return [
    ...stepBack(situation, lane, `It now depends on ${list(open)}.`),
    needs('dependencies', waitingFor(card, open)),
  ];
}

/** A move back that is no fault of anyone's work, and so calls no specialist. */
export function stepBack(situation: Situation, to: Lane, reason: string): CardEvent[] {
  const { card, board, actor } = situation;
  const from = board.workflow.lane(card.lane);
  const route = { from, to, direction: from.holding ? 'resume' : 'back' } as const;
  return [...cancelRequest(card, reason), ...cross(quietly(situation), route, { by: signatureOf(actor), reason }, [])];
}

/** Brings a card that waits for others up to date with them. No interface offers this command. */
export const followLinks: Command<undefined> = {
  needs: () => ({ links: [] }),
  decide({ card, board, facts }) {
    const route = forwardRoute(board.workflow, card);
    if (!route || card.run || !(isGoal(card) || waitsForCards(card.attention))) return accept();
    const gate = isGoal(card) ? 'sub_cards' : 'dependencies';
    const { state, message, waitsAs = gate } = GATES[gate].judge({ card, ...route, facts });
    if (state === 'met' || waiverOf(card, gate)) {
      if (!board.manual) return accept({ type: 'attention_met' }, { type: 'fell_due' });
      if (!isGoal(card)) return accept({ type: 'attention_met' });
    }
    return waitsForCards(card.attention) ? accept(...sayAnew(card, waitsAs, message)) : accept();
  },
};

const sayAnew = ({ attention }: Card, ...[reason, message]: Parameters<typeof needs>) =>
  attention?.reason === reason && attention.message === message ? [] : [needs(reason, message)];
