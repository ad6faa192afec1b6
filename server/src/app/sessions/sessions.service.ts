import { Injectable } from '@nestjs/common';
import { Database, type AgentSessionRow, type Prisma } from '../../infra/database/database.js';
import { denyBoard, type Actor } from '../../protocol/actor.js';
import { conflict, notFound, Refusal } from '../../protocol/refusal.js';
import { BUSY_STATES, SILENCE_MS } from '../../protocol/sessions/live.js';
import { denySessions, fitLine } from '../../protocol/sessions/session.js';
import { Access } from '../accounts/access.js';
import { BoardsService } from '../boards/boards.service.js';
import { SessionFeed } from './session.feed.js';
import { SessionViews } from './session.views.js';

const SHOWN = 100;
const SHOWN_RUNS = 500;

const waitingFor = (ownerId: string) => ({
  ownerId,
  state: 'needs_approval',
  heardAt: { gte: new Date(Date.now() - SILENCE_MS) },
});

/** A session is its owner's alone, admins or not, until they share it with a board. Then that board's people can read it. */
@Injectable()
export class SessionsService {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly boards: BoardsService,
    private readonly feed: SessionFeed,
    private readonly views: SessionViews,
  ) {}

  async own(actor: Actor, key: string): Promise<AgentSessionRow | Refusal> {
    return this.find(actor, key, () => false);
  }

  async get(actor: Actor, key: string) {
    const row = await this.find(actor, key, ({ sharedWith }) => sharedWith !== null && !denyBoard(actor, sharedWith));
    return row instanceof Refusal ? row : this.views.one(actor, row);
  }

  /** A null board makes it private again. It takes its turn with removals from a board, which end what was shared. */
  share(asker: Actor, key: string, boardId: string | null) {
    return this.access.inTurn(asker, async (actor) => {
      const board = denySessions(actor) ?? (boardId === null ? null : await this.boards.open(actor, boardId));
      return board instanceof Refusal ? board : this.change(actor, key, () => ({ sharedWith: board?.key ?? null }));
    });
  }

  /** For one whose tool was killed, or answered with no word. Its next event says what it really does. */
  dismiss(actor: Actor, key: string) {
    return this.change(actor, key, ({ state }) =>
      BUSY_STATES.some((one) => one === state) ? { state: 'idle', asks: '', call: null } : {},
    );
  }

  async forget(actor: Actor, key: string) {
    const row = await this.own(actor, key);
    if (row instanceof Refusal) return row;
    const view = await this.views.one(actor, row);
    if (view.isLocal)
      return conflict("It would be found again. Delete it in its tool, since Sluice never changes a tool's store.");
    await this.db.agentSession.deleteMany({ where: { key } });
    this.feed.tell(actor.id, [row.sharedWith], { stirsInbox: true });
    return view;
  }

  async change(
    actor: Actor,
    key: string,
    changeOf: (row: AgentSessionRow) => Prisma.AgentSessionUpdateManyMutationInput,
  ) {
    const row = await this.own(actor, key);
    if (row instanceof Refusal) return row;
    const [changed = row] = await this.db.agentSession.updateManyAndReturn({ where: { key }, data: changeOf(row) });
    this.feed.tell(actor.id, [row.sharedWith, changed.sharedWith], { stirsInbox: row.state !== changed.state });
    return this.views.one(actor, changed);
  }

  countWaiting(ownerId: string): Promise<number> {
    return this.db.agentSession.count({ where: waitingFor(ownerId) });
  }

  async waiting(owner: Pick<Actor, 'id'>) {
    const where = waitingFor(owner.id);
    return this.views.of(
      owner,
      await this.db.agentSession.findMany({ where, orderBy: { heardAt: 'desc' }, take: SHOWN }),
    );
  }

  /** Sluice's own agents that are at work on the caller's boards. */
  async liveRuns(actor: Actor) {
    const boardKey = { in: (await this.boards.list(actor)).map(({ key }) => key) };
    const rows = await this.db.run.findMany({
      where: { state: 'running', agent: { not: null }, boardKey },
      include: { card: { select: { title: true } } },
      orderBy: { queuedAt: 'desc' },
      take: SHOWN_RUNS,
    });
    return (
      denySessions(actor) ??
      rows.map(({ id, boardKey: boardId, cardId, card: { title }, holder, agent, holdsSlot }) => {
        return { id, boardId, cardId, title, specialist: holder, agent: agent ?? '', isWaiting: !holdsSlot };
      })
    );
  }

  knownTools() {
    return this.views.tools();
  }

  watch(actor: Actor) {
    return (
      denySessions(actor) ??
      this.feed.watch(({ ownerId, boards }) => ownerId === actor.id || boards.some((key) => !denyBoard(actor, key)))
    );
  }

  private async find(actor: Actor, typed: string, isShared: (row: AgentSessionRow) => boolean) {
    const key = fitLine(typed, 40);
    const row = denySessions(actor) ?? (await this.db.agentSession.findUnique({ where: { key } }));
    if (row instanceof Refusal) return row;
    return row && (row.ownerId === actor.id || isShared(row)) ? row : notFound(`You have no session ${key}.`);
  }
}
