import { Injectable } from '@nestjs/common';
import { omit, sumBy } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { Locks } from '../../infra/team/locks.js';
import { actorOn, isTeammate, type Actor } from '../../protocol/actor.js';
import { MAX_NOTE_LENGTH } from '../../protocol/card-input.js';
import type { Card } from '../../protocol/card.js';
import { sendBack } from '../../protocol/commands/send-back.command.js';
import { linesOf } from '../../protocol/diff.js';
import type { LineComment, SentBatch } from '../../protocol/line-comments.js';
import { conflict, forbidden, invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { Policies } from '../boards/policies.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { SentBatches } from '../cards/sent-batches.js';
import { Comparisons, fileIn, type Asked } from './comparisons.js';
import { textOf } from './contents.js';

/** All of a batch goes into one brief, so a draft that would not fit is refused while its author still has it. */
const MOST = { drafts: 200, characters: 200_000 };
const QUOTE_LENGTH = 400;

const ID = /^[\w-]{8,64}$/;
const BAD_ID = invalid('An id is 8 to 64 letters, digits or hyphens.');

export interface DraftInput extends Asked {
  id: string;
  path: string;
  side: string;
  line: number;
  text: string;
}

export interface BatchInput extends Asked {
  id: string;
  note?: string | null;
  from?: string | null;
}

/** A person's line comments, which only they see until they send them all. */
@Injectable()
export class Drafts {
  constructor(
    private readonly db: Database,
    private readonly store: CardStore,
    private readonly door: CardDoor,
    private readonly sent: SentBatches,
    private readonly comparisons: Comparisons,
    private readonly policies: Policies,
    private readonly locks: Locks,
  ) {}

  /** The batch is what says that a comment was sent. Its draft may outlive it, if the server stopped in between. */
  async of(cardId: string, personId: string, batches: SentBatch[]): Promise<(LineComment & { at: Date })[]> {
    const rows = await this.db.draftComment.findMany({ where: { cardId, personId }, orderBy: { at: 'asc' } });
    const sent = sentIds(batches);
    return rows.flatMap(({ id, comment, at }) => (sent.has(id) ? [] : { ...(comment as unknown as LineComment), at }));
  }

  /** Writes a new draft, or the text of one that has this id. */
  save(actor: Actor, input: DraftInput): Promise<Card | Refusal> {
    const { id, text } = input;
    return this.change(actor, input.cardId, id, async (card, drafts, batches) => {
      if (!text.trim() || text.length > MAX_NOTE_LENGTH)
        return invalid(`A comment holds 1 to ${MAX_NOTE_LENGTH} characters.`);
      if (sentIds(batches).has(id)) return conflict('That comment has been sent. Write another.');
      const others = drafts.filter((draft) => draft.id !== id);
      if (others.length >= MOST.drafts || sumBy(others, (one) => one.text.length) + text.length > MOST.characters)
        return conflict(`A batch holds ${MOST.drafts} comments or ${MOST.characters} characters. Send these first.`);

      const place = drafts.find((draft) => draft.id === id) ?? (await this.locate(actor, input));
      if (place instanceof Refusal) return place;
      const [key, comment] = [
        { cardId: card.id, personId: actor.id, id },
        { ...place, id, text },
      ];
      const where = { cardId_personId_id: key };
      await this.db.draftComment.upsert({ where, create: { ...key, comment }, update: { comment } });
      return card;
    });
  }

  discard(actor: Actor, cardId: string, id: string): Promise<Card | Refusal> {
    return this.change(actor, cardId, id, async (card, _drafts, batches) => {
      if (sentIds(batches).has(id)) return conflict('That comment has been sent.');
      await this.db.draftComment.deleteMany({ where: { cardId: card.id, personId: actor.id, id } });
      return card;
    });
  }

  /** Sends all of the caller's drafts, or none. */
  send(actor: Actor, input: BatchInput): Promise<Card | Refusal> {
    const { id, from } = input;
    const note = input.note?.trim() ?? '';
    return this.change(actor, input.cardId, id, async (card, drafts, batches) => {
      const earlier = batches.find((batch) => batch.id === id);
      if (earlier?.note === note && drafts.length === 0) return card;
      if (note.length > MAX_NOTE_LENGTH) return invalid(`A note holds at most ${MAX_NOTE_LENGTH} characters.`);
      if (!note && drafts.length === 0) return invalid('There is nothing to send. Comment on a line, or write a note.');
      const comparison = await this.comparisons.open(actor, input);
      if (comparison instanceof Refusal) return comparison;

      const comments = drafts.toSorted(inReadingOrder);
      const batch = { id, commit: comparison.commit, note: earlier?.note === note ? '' : note, comments };
      const result = await this.door.submit(actor, card.id, sendBack(batch, from));
      if (result instanceof Refusal) return result;
      if (result.answer) return result.answer;
      await this.db.draftComment.deleteMany({ where: { cardId: card.id, personId: actor.id } });
      return result.card;
    });
  }

  /** One at a time for a card, so that a draft is not edited or sent again while it is being sent. */
  private async change(
    actor: Actor,
    cardId: string,
    id: string,
    make: (card: Card, drafts: LineComment[], batches: SentBatch[]) => Promise<Card | Refusal>,
  ): Promise<Card | Refusal> {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    if (!isTeammate(actorOn(actor, card.boardKey))) return forbidden('Only an admin or a member can comment on lines.');
    if (!ID.test(id)) return BAD_ID;
    return this.locks.run(`drafts ${card.id}`, async () => {
      const batches = await this.sent.all(card.id);
      const drafts = await this.of(card.id, actor.id, batches);
      return make(
        card,
        drafts.map((draft) => omit(draft, ['at'])),
        batches,
      );
    });
  }

  /** The quote is read from the mirror, never taken from the caller. */
  private async locate(actor: Actor, input: DraftInput): Promise<Omit<LineComment, 'id' | 'text'> | Refusal> {
    const { path, side, line } = input;
    if (side !== 'old' && side !== 'new') return invalid('A side is "old" or "new".');
    const comparison = await this.comparisons.open(actor, input);
    if (comparison instanceof Refusal) return comparison;
    const file = fileIn(comparison, path);
    if (file instanceof Refusal) return file;

    const { board, diffs, commit } = comparison;
    const [version, mask] = [file[side], await this.policies.maskOf(board)];
    const code = linesOf((await textOf(diffs, version)) ?? '')[line - 1];
    if (!version || code === undefined) return notFound(`The ${side} side of ${clip(path, 200)} has no line ${line}.`);
    return { commit, path, side, line, blob: version.id, quote: clip(mask.text(code).trimEnd(), QUOTE_LENGTH) };
  }
}

const sentIds = (batches: SentBatch[]) => new Set(batches.flatMap(({ comments }) => comments.map(({ id }) => id)));

const inReadingOrder = (one: LineComment, other: LineComment) =>
  one.path.localeCompare(other.path) || one.line - other.line;
