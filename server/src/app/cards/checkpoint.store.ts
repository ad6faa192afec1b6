import { Injectable } from '@nestjs/common';
import { isEqual } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database, type CheckpointRow, type Prisma } from '../../infra/database/database.js';
import { forget, keep, snapshotOf } from '../../infra/git/checkpoint-commits.js';
import { survey } from '../../infra/git/checkpoint-survey.js';
import type { Worktree } from '../../infra/git/worktree.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { Bus } from '../../infra/team/bus.js';
import { Locks } from '../../infra/team/locks.js';
import { Relay } from '../../infra/team/relay.js';
import type { Card } from '../../protocol/card.js';
import { checkpointRef, type CheckpointCause } from '../../protocol/checkpoint.js';
import type { Board } from '../boards/board.js';

const MAX_CHECKPOINTS = 100;

/** How many of its uncommitted paths a checkpoint's record names, for the messages of gates. */
const MAX_PATHS = 1000;

export type Checkpoint = CheckpointRow;

/** A checkpoint is a ref in the mirror, and then a row that describes it. Write only inside `Workplaces.occupy`. */
@Injectable()
export class CheckpointStore {
  /** A checkpoint is no change to its card, so the card's feed does not tell of it. A topic is a card's id. */
  readonly taken: Relay<number>;
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly db: Database,
    private readonly locks: Locks,
    private readonly config: Config,
    bus: Bus,
  ) {
    this.taken = new Relay<number>(bus, 'checkpoints', 0);
  }

  /** The checkpoint that holds the worktree as it is now. That is the last one, if nothing has changed since. */
  save(card: Card, worktree: Worktree, why: CheckpointCause, runId?: string): Promise<Checkpoint> {
    // A run can end, and take its last checkpoint, while that of a turn is under way.
    return this.mutex.run(card.id, () => this.saveIfChanged(card, worktree, why, runId));
  }

  /** Drops the oldest past the limit. It is apart from `save`, which must not drop one that is about to be restored. */
  async trim({ id: cardId, standIn, repository }: Card, worktree: Worktree, newest: number): Promise<void> {
    if (newest <= MAX_CHECKPOINTS) return;
    const where = {
      cardId,
      repository: repository ?? null,
      number: { lte: newest - MAX_CHECKPOINTS, not: standIn?.checkpoint },
    };
    const dropped = await this.db.checkpoint.findMany({ where, select: { number: true } });
    await this.db.checkpoint.deleteMany({ where });
    for (const { number } of dropped) await forget(worktree.repository.mirror, checkpointRef(cardId, number));
  }

  find(cardId: string, number: number): Promise<Checkpoint | null> {
    return this.db.checkpoint.findUnique({ where: { cardId_number: { cardId, number } } });
  }

  /** One that is known to exist. */
  get(cardId: string, number: number): Promise<Checkpoint> {
    return this.db.checkpoint.findUniqueOrThrow({ where: { cardId_number: { cardId, number } } });
  }

  /** The last in the card's repository. The commits of any other are in another mirror. */
  last(card: Card): Promise<Checkpoint | null> {
    return this.db.checkpoint.findFirst({
      where: ownOf(card),
      orderBy: { number: 'desc' },
    });
  }

  /** The worktree has been set to this one, so it is the newest of the card's work again. */
  async noteRestored({ cardId, number }: Checkpoint): Promise<void> {
    await this.db.checkpoint.update({ where: { cardId_number: { cardId, number } }, data: { heldAt: new Date() } });
  }

  /**
   * This one is the worktree as it was at `at`, and no later. An agent may have gone on while it was being saved, and a
   * commit that was judged meanwhile must stay the newer.
   */
  async noteHeld({ cardId, number }: Checkpoint, at: Date): Promise<void> {
    const OR = [{ heldAt: { lt: at } }, { why: 'backup' }];
    await this.db.checkpoint.updateMany({ where: { cardId, number, why: { not: 'stray' }, OR }, data: { heldAt: at } });
  }

  /** What another worker would go on from. A commit that was judged in the middle of a turn becomes a checkpoint now. */
  async newestWork(card: Card, { repository: { vault, work } }: Board): Promise<Checkpoint | null> {
    const wasRestored = { heldAt: { gt: this.db.checkpoint.fields.at } };
    const where = { ...ownOf(card), why: undefined, OR: [{ why: { not: 'stray' } }, wasRestored] };
    const [held, seen] = await Promise.all([
      this.db.checkpoint.findFirst({ where, orderBy: [{ heldAt: 'desc' }, { number: 'desc' }] }),
      vault.newest(card.id, work.seenRefOf(card.id)),
    ]);
    if (!seen || (held && (held.commit === seen.commit || held.heldAt > seen.at))) return held;
    const state = { commit: seen.commit, files: seen.commit, branch: work.branchOf(card.id), uncommitted: 0 };
    return this.add(card, { why: 'handover', fingerprint: '', ...state }, (ref) => vault.alias(card.id, ref, seen));
  }

  list(cardId: string): Promise<Omit<Checkpoint, 'paths' | 'edited'>[]> {
    const omit = { paths: true, edited: true } as const;
    return this.db.checkpoint.findMany({ where: { cardId }, omit, orderBy: { number: 'asc' } });
  }

  private async saveIfChanged(card: Card, worktree: Worktree, why: CheckpointCause, runId?: string) {
    const cardId = card.id;
    const [found, last] = await Promise.all([survey(worktree), this.last(card)]);
    const { fingerprint, branch, omitted } = found;
    // Away from the card's branch, the survey does not see whether that has moved.
    if (last?.fingerprint === fingerprint && branch === worktree.branch) return last;

    const lastTip = last?.commit ?? card.floor ?? (await worktree.repository.mirror.lastBase());
    const snapshot = await snapshotOf(worktree, found, lastTip);
    const state = { ...snapshot, branch, omitted };
    if (last && isEqual(last, { ...last, ...state })) {
      const where = { cardId_number: { cardId, number: last.number } };
      return this.db.checkpoint.update({ where, data: { fingerprint } });
    }

    const cause = (await this.isStillHere(cardId)) ? why : 'stray';
    const same = cause === 'stray' && (await this.db.checkpoint.findFirst({ where: { cardId, ...snapshot, branch } }));
    if (same) return { ...same, omitted };

    const changes = {
      uncommitted: found.uncommitted.length,
      paths: found.uncommitted.slice(0, MAX_PATHS),
      edited: found.edited.slice(0, MAX_PATHS),
    };
    const data = { runId, why: cause, fingerprint, ...state, ...changes };
    return this.add(card, data, (ref) => keep(worktree, snapshot, ref));
  }

  /** A worker that was taken for gone may only have been slow. */
  private async isStillHere(id: string): Promise<boolean> {
    const { isAlone, nodeId } = this.config;
    return isAlone || (await this.db.card.count({ where: { id, workerId: nodeId } })) > 0;
  }

  /** One at a time across the team, since a worker may save a stray while another works on the card. */
  private async add(
    { id: cardId, repository }: Card,
    data: Omit<Prisma.CheckpointCreateManyInput, 'cardId' | 'number'>,
    keepAs: (ref: string) => Promise<void>,
  ) {
    const checkpoint = await this.locks.run(`checkpoints of ${cardId}`, async () => {
      const { _max: highest } = await this.db.checkpoint.aggregate({ where: { cardId }, _max: { number: true } });
      const number = (highest.number ?? 0) + 1;
      await keepAs(checkpointRef(cardId, number));
      return this.db.checkpoint.create({ data: { cardId, repository, number, ...data } });
    });
    this.taken.publish(cardId, checkpoint.number);
    return checkpoint;
  }
}

const ownOf = ({ id, repository }: Card) => ({ cardId: id, repository: repository ?? null, why: { not: 'stray' } });
