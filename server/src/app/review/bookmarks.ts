import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import type { FileChange } from '../../infra/git/diff-listing.js';
import { isPerson, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { Comparisons, fileIn, fingerprintOf, type Asked, type Comparison } from './comparisons.js';

const LOOKS_SHOWN = 10;

/** How far each person has read: the commits that they have looked at, and the files that they have ticked. */
@Injectable()
export class Bookmarks {
  constructor(
    private readonly db: Database,
    private readonly comparisons: Comparisons,
  ) {}

  /** Looks at this very commit are left out, so the last one before it is still there after a reload. */
  async of(comparison: Comparison) {
    const mine = keyOf(comparison);
    const [looks, ticks] = await Promise.all([
      this.db.look.findMany({
        where: { ...mine, commit: { not: comparison.commit } },
        orderBy: { at: 'desc' },
        take: LOOKS_SHOWN,
      }),
      this.db.tick.findMany({ where: mine }),
    ]);
    const ticked = new Set(ticks.map(({ fingerprint }) => fingerprint));
    const fingerprint = fingerprinterOf(comparison);
    const files = ticked.size > 0 ? comparison.files.filter((file) => ticked.has(fingerprint(file))) : [];
    return {
      looks: looks.map(({ commit, at }) => ({ commit, at: at.toISOString() })),
      ticked: files.map(({ path }) => path),
    };
  }

  async look(actor: Actor, asked: Asked): Promise<Card | Refusal> {
    const comparison = await this.open(actor, asked);
    if (comparison instanceof Refusal) return comparison;
    const { card, commit, base, board } = comparison;
    await board.repository.vault.note(card.id, `refs/seen/${card.id}/${commit}`, commit);
    await this.db.shownCommit.createMany({ data: { cardId: card.id, commit, base }, skipDuplicates: true });
    const [key, at] = [{ ...keyOf(comparison), commit }, new Date()];
    await this.db.look.upsert({ where: { cardId_personId_commit: key }, create: { ...key, at }, update: { at } });
    return card;
  }

  async tick(actor: Actor, asked: Asked, path: string, ticked: boolean): Promise<Card | Refusal> {
    const comparison = await this.open(actor, asked);
    if (comparison instanceof Refusal) return comparison;
    const file = fileIn(comparison, path);
    if (file instanceof Refusal) return file;
    const key = { ...keyOf(comparison), fingerprint: fingerprinterOf(comparison)(file) };
    if (ticked) await this.db.tick.createMany({ data: key, skipDuplicates: true });
    else await this.db.tick.deleteMany({ where: key });
    return comparison.card;
  }

  private async open(actor: Actor, asked: Asked): Promise<Comparison | Refusal> {
    return isPerson(actor) ? this.comparisons.open(actor, asked) : forbidden('Only a person reads a review.');
  }
}

const keyOf = ({ card, actor }: Comparison) => ({ cardId: card.id, personId: actor.id });

/** A tick is about the file's whole change, so one made among the latest changes holds among all of them too. */
function fingerprinterOf({ whole }: Comparison) {
  const byPath = new Map(whole.map((file) => [file.path, file]));
  return (file: FileChange) => fingerprintOf(byPath.get(file.path) ?? file);
}
