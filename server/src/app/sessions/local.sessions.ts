import { hostname } from 'node:os';
import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { chunk, omit } from 'es-toolkit';
import { Chore } from '../../infra/chore.js';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { discover } from '../../infra/sessions/discovery.js';
import type { Actor } from '../../protocol/actor.js';
import { denySessions, type Discovery, type SessionTool } from '../../protocol/sessions/session.js';
import { messageOf } from '../../protocol/text.js';
import { OWNER_ID } from '../accounts/tokens.service.js';
import { SessionFeed } from './session.feed.js';
import { keyOf, markOf, SessionStore } from './session.store.js';

const REST_MS = 2_000;
const KEYS_A_STATEMENT = 5_000;

interface Look {
  tools: SessionTool[];
  lookedAt: string | null;
  problem: string | null;
  isLooking: boolean;
}

/**
 * The sessions in the stores of a lone server's user, which are the owner's. It looks only when the owner asks for
 * them, and never makes them wait.
 */
@Injectable()
export class LocalSessions implements BeforeApplicationShutdown {
  private readonly looking = new Chore(() => this.look(), REST_MS);
  private last: Look = { tools: [], lookedAt: null, problem: null, isLooking: true };

  constructor(
    private readonly db: Database,
    private readonly store: SessionStore,
    private readonly feed: SessionFeed,
    private readonly config: Config,
  ) {}

  /** Answers whether this machine's sessions are the actor's. */
  refreshFor({ id }: Actor): boolean {
    const areTheirs = this.config.isAlone && id === OWNER_ID;
    if (areTheirs) this.looking.startIfDue();
    return areTheirs;
  }

  lastLook(actor: Actor) {
    return denySessions(actor) ?? (this.refreshFor(actor) ? this.last : null);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.looking.underWay;
  }

  private async look(): Promise<void> {
    const before = JSON.stringify(omit(this.last, ['lookedAt']));
    let boards: (string | null)[] = [];
    try {
      const discovery = await discover(this.config.home);
      boards = await this.keep(discovery);
      this.last = { tools: discovery.tools, lookedAt: new Date().toISOString(), problem: null, isLooking: false };
    } catch (error) {
      this.last = { ...this.last, problem: messageOf(error), isLooking: false };
    }
    // Whoever is told asks again, and that starts another look.
    if (boards.length > 0 || JSON.stringify(omit(this.last, ['lookedAt'])) !== before) this.feed.tell(OWNER_ID, boards);
  }

  private async keep({ sessions, tools }: Discovery) {
    const stored = await this.db.$queryRaw<{ key: string; mark: string; agent: string }[]>`
      SELECT key, mark, agent FROM "AgentSession" WHERE "ownerId" = ${OWNER_ID} AND "isLocal"`;
    const unseen = new Map(stored.map((row) => [row.key, row]));
    const changed = sessions.filter((found) => {
      const key = keyOf(OWNER_ID, found);
      const mark = unseen.get(key)?.mark;
      unseen.delete(key);
      return mark !== markOf(found);
    });
    const unread = tools.filter(({ problem }) => problem !== null).map(({ id }) => id);
    const gone = [...unseen.values()].filter(({ agent }) => !unread.includes(agent)).map(({ key }) => key);
    for (const keys of chunk(gone, KEYS_A_STATEMENT)) await this.letGo(keys);
    return this.store.keep(OWNER_ID, changed, { machine: hostname(), isLocal: true });
  }

  /** A session that its tool has deleted goes here too, unless someone has made use of it. */
  private async letGo(keys: string[]): Promise<void> {
    await this.db.agentSession.deleteMany({ where: { key: { in: keys }, sharedWith: null, cardId: null } });
    await this.db.agentSession.updateMany({ where: { key: { in: keys } }, data: { isLocal: false } });
  }
}
