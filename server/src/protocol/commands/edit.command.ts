import { isEqual, isNil, omit, pick } from 'es-toolkit';
import { isReadOnly, isTeammate, signatureOf } from '../actor.js';
import { denyTool, READ_ONLY } from '../authority.js';
import { storyIn, type CardEdit } from '../card-input.js';
import { HEADING, holds } from '../card.js';
import { MAX_DOCUMENT_BYTES, TOO_LARGE } from '../documents/limits.js';
import { describeProblems, formatPath } from '../documents/problem.js';
import type { CardEvent } from '../events.js';
import { commandsDigest, subjectOf } from '../evidence.js';
import { changeIn, whyNoChange } from '../facts.js';
import type { GateName } from '../gates/gate.js';
import { weighReview } from '../gates/review.gate.js';
import { rebase } from '../rebase.js';
import { conflict, forbidden, invalid, Refusal, unavailable } from '../refusal.js';
import { placeOnPath } from '../route.js';
import { SECTION_NAMES, type Review } from '../sections.js';
import { list } from '../text.js';
import { playsEarly } from '../turns.js';
import { denyReviewer, renewal } from './claim.command.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { dependenciesOfStory } from './depend.command.js';
import { changeRepository } from './repository.command.js';

export const denySize = (content: object): Refusal | undefined =>
  Buffer.byteLength(JSON.stringify(content)) > MAX_DOCUMENT_BYTES ? invalid(`The card ${TOO_LARGE}.`) : undefined;

/** What the editor had read, so that nothing that has happened since is overwritten. */
export interface Seen {
  /** The whole card must still be at this version. */
  version?: number | null;
  /** The edited fields as they were. Only what differs from these is written, unless someone else has changed it too. */
  base?: unknown;
}

/** Writes fields, sections or a comment: all of them, or none. */
export const editCard = (written: CardEdit & { mentioned?: string[] }, { version, base }: Seen = {}): Command => ({
  needs: () => ({ work: written.review !== undefined, tip: (written.review ?? written.repository) !== undefined }),
  decide(situation) {
    const { card, actor, now } = situation;
    const { edit, clashes } = isNil(base) ? { edit: written, clashes: [] } : rebase(card, written, base);
    const heading = omit(
      pick(edit, HEADING),
      HEADING.filter((field) => isEqual(edit[field], card[field])),
    );
    const sections = { ...edit.custom, ...pick(edit, SECTION_NAMES) };
    // A description is sent whole. Its story block counts only if it was edited, since the story may have moved on.
    const { describedStory } = edit;
    if (describedStory && !isEqual(describedStory, storyIn(card.description))) sections.story ??= describedStory;
    const names = Object.keys(sections);

    const relocation = changeRepository(situation, edit.repository);
    if (relocation instanceof Refusal) return { events: [], answer: denyEditor(situation) ?? relocation };
    const refusal =
      denyEditor(situation, version) ??
      (Object.keys(heading).length + relocation.length > 0 ? denyHeading(situation) : undefined) ??
      names.map((name) => denySection(situation, name)).find(Boolean) ??
      denyUnfinished(situation, edit.custom) ??
      denySize({ ...pick(card, HEADING), ...heading, ...card.sections, ...sections });
    if (refusal) return refuse('edit', refusal);

    if (clashes.length > 0) {
      const paths = list(clashes.map(({ path }) => formatPath(path)));
      return { events: [], answer: conflict(`Someone else has changed ${paths} meanwhile. Nothing was saved.`) };
    }

    const events: CardEvent[] = [];
    if (names.length + Object.keys(heading).length > 0) events.push({ type: 'edited', heading, sections });
    if (
      card.begun &&
      !isTeammate(actor) &&
      commandsDigest(card.sections) !== commandsDigest({ ...card.sections, ...sections })
    ) {
      events.push({ type: 'criteria_rewritten', by: actor.name });
    }
    const dependencies = dependenciesOfStory(situation, sections.story);
    if (dependencies instanceof Refusal) return { events: [], answer: dependencies };
    events.push(...dependencies);
    if (sections.report) events.push({ type: 'author_noted', id: actor.id });
    if (sections.review) {
      const recorded = recordReview(situation, sections.review);
      if (recorded instanceof Refusal) return refuse('review', recorded);
      events.push(recorded);
    }
    if (edit.comment) events.push({ type: 'commented', text: edit.comment, mentioned: written.mentioned });
    return accept(...events, ...(holds(card, actor, now) ? renewal(card, now) : []), ...relocation);
  },
});

function denyEditor({ card, actor, now }: Situation, version?: number | null): Refusal | undefined {
  if (isReadOnly(actor)) return forbidden(READ_ONLY(actor).message);
  if (actor.role === 'run' && !holds(card, actor, now)) return forbidden('This run has ended.');
  if (typeof version === 'number' && version !== card.version) {
    return conflict(`The card has changed: it is at version ${card.version}, not ${version}. Read it again.`);
  }
  return undefined;
}

function denyHeading({ card, board: { workflow }, actor }: Situation): Refusal | undefined {
  if (isTeammate(actor)) return undefined;
  if (card.createdBy.id !== actor.id) {
    return forbidden(
      'An agent may not edit the title, description, priority, labels or repository that someone else wrote.',
    );
  }
  const frozenFrom = workflow.buildLaneUpTo(placeOnPath(workflow, card));
  return frozenFrom && forbidden(`An agent may not edit the request from ${frozenFrom.name} on.`, 'story');
}

export function denySection(situation: Situation, name: string): Refusal | undefined {
  const { card, board, actor } = situation;
  const { workflow } = board;
  const gate = name === 'summary' ? undefined : (name as GateName);
  const lane = workflow.lane(card.lane);
  const isSpec = name === 'story' || name === 'plan';

  const frozenFrom = isSpec && workflow.buildLaneUpTo(placeOnPath(workflow, card));
  if (frozenFrom) {
    return forbidden(`The ${name} is frozen from ${frozenFrom.name} on. Send the card back to change it.`, gate);
  }
  const denied = denyTool('update_card', situation, gate);
  if (denied) return denied;

  if (actor.role === 'run' && playsEarly(card, lane)) {
    return forbidden(`${actor.name} writes no section. End your turn with what you found.`, gate);
  }

  const personMay = isSpec || (name === 'summary' && workflow.isLast(lane));
  if (lane.writes.includes(name) || (personMay && isTeammate(actor))) return undefined;
  const instead = lane.writes.length > 0 ? `Only ${lane.writes.join(' and ')} is.` : 'No section is.';
  return forbidden(`The ${name} is not written in ${lane.name}. ${instead}`, gate);
}

/** No gate lies ahead of the last lane, so what is written there must pass its schema at once. */
function denyUnfinished(
  { card, board: { workflow } }: Situation,
  custom: CardEdit['custom'] = {},
): Refusal | undefined {
  if (card.lane !== workflow.last.id) return undefined;
  const problems = Object.entries(custom).flatMap(
    ([name, value]) => workflow.sections.get(name)?.problems(value) ?? [],
  );
  return problems.length > 0 ? invalid(describeProblems(problems).join('\n')) : undefined;
}

function recordReview(situation: Situation, review: Review): CardEvent | Refusal {
  const { card, facts, actor, now } = situation;
  const change = changeIn(facts);
  if (!change || facts.tip === undefined) {
    const why = change ? "git cannot read the card's branch." : whyNoChange(facts);
    return unavailable(`A review must name a commit: ${why}`);
  }
  const subject = subjectOf(card.sections, change);
  const weighed = weighReview(review, card.sections);

  // A reviewer who has touched the change may still reject it, which opens nothing.
  const refusal = weighed.outcome === 'rejected' && holds(card, actor, now) ? undefined : denyReviewer(situation);
  if (refusal) return refusal;
  const evidence = { kind: 'review', ...subject, ...weighed, by: signatureOf(actor), at: now } as const;
  return { type: 'evidence_recorded', evidence, detail: review };
}
