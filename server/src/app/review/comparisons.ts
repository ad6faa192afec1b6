import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import type { FileChange } from '../../infra/git/diff-listing.js';
import type { Diffs, Revision } from '../../infra/git/diffs.js';
import { actorOn, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { invalid, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { clip, digest, messageOf, short } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';
import { FactGatherer } from '../cards/fact.gatherer.js';

const COMMIT = /^[0-9a-f]{7,64}$/;

/** What a caller asks to see: a commit of a card, or only what the card changed after an earlier one. */
export interface Asked {
  cardId: string;
  /** The card's newest, if left out. */
  commit?: string | null;
  since?: string | null;
}

export interface Comparison extends Revision {
  card: Card;
  board: Board;
  /** With the role that they have on this board. */
  actor: Actor;
  diffs: Diffs;
  since: string | null;
  files: FileChange[];
  /** The whole change from the base. Without `since`, it is `files`. */
  whole: FileChange[];
}

/** Changes with either end of the file's change. */
export const fingerprintOf = (file: FileChange) => digest(JSON.stringify([file.path, file.old, file.new]));

export const fileIn = ({ files, commit }: Comparison, path: string) =>
  files.find((file) => file.path === path) ?? notFound(`${short(commit)} does not change ${clip(path, 200)}.`);

/** Turns what a caller names into two trees of the mirror. Nothing that was never on the card's branch can be named. */
@Injectable()
export class Comparisons {
  constructor(
    private readonly db: Database,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
  ) {}

  /** Null if the card has no branch yet. */
  async find(caller: Actor, { cardId, commit, since }: Asked): Promise<Comparison | null | Refusal> {
    const card = await this.store.open(caller, cardId);
    if (card instanceof Refusal) return card;
    const board = await this.boards.of(card);
    const { diffs } = board.repository.mirror;
    try {
      await board.repository.vault.bring(card.id);
      const revision = commit ? await this.named(board, card, commit) : await this.newest(board, card);
      if (revision === null || revision instanceof Refusal) return revision;
      const earlier = since ? await this.named(board, card, since) : null;
      if (earlier instanceof Refusal) return earlier;

      const whole = await diffs.files(revision.base, revision.commit);
      const files = earlier ? await diffs.files(await diffs.replay(earlier, revision.base), revision.commit) : whole;
      const actor = actorOn(caller, board.key);
      return { ...revision, card, board, actor, diffs, since: earlier?.commit ?? null, files, whole };
    } catch (error) {
      return unavailable(`The change cannot be read: ${clip(messageOf(error), 300)}`);
    }
  }

  async open(caller: Actor, asked: Asked): Promise<Comparison | Refusal> {
    return (await this.find(caller, asked)) ?? notFound(`${clip(asked.cardId, 40)} has no branch yet.`);
  }

  /** It is recorded, so that it can still be named once the branch has left it. */
  private async newest(board: Board, card: Card): Promise<Revision | null | Refusal> {
    const { work } = await this.gatherer.gather(board, card, { work: true }, 'recent');
    if (work?.state === 'fault') return unavailable(`The change cannot be read: ${work.message}`);
    if (work?.state !== 'found') return null;

    const key = { cardId: card.id, commit: work.commit };
    const known = await this.db.shownCommit.findUnique({ where: { cardId_commit: key } });
    // Once the base holds the commit, only the record says what the card changed.
    const base = known && work.mergeBase === work.commit ? known.base : work.mergeBase;
    if (known?.base !== base) {
      await this.db.shownCommit.upsert({ where: { cardId_commit: key }, create: { ...key, base }, update: { base } });
    }
    return { commit: work.commit, base };
  }

  private async named(board: Board, card: Card, name: string): Promise<Revision | Refusal> {
    const prefix = name.trim().toLowerCase();
    if (!COMMIT.test(prefix)) return invalid('Name a commit by at least 7 digits of its id.');
    const where = { cardId: card.id, commit: { startsWith: prefix } };
    const shown = await this.db.shownCommit.findFirst({ where, select: { commit: true, base: true } });
    if (shown) return shown;

    const newest = await this.newest(board, card);
    if (newest instanceof Refusal || newest?.commit.startsWith(prefix)) return newest;
    const { mirror } = board.repository;
    const commit = newest && (await mirror.diffs.commitsOf(newest)).find((one) => one.startsWith(prefix));
    const base = commit && (await mirror.mergeBaseOf(newest.base, commit));
    return base ? { commit, base } : notFound(`${short(prefix)} is no commit of ${card.id}.`);
  }
}
