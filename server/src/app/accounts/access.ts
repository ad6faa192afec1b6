import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, type Prisma } from '../../infra/database/database.js';
import { Broadcast } from '../../infra/queue/broadcast.js';
import { Caches } from '../../infra/team/caches.js';
import { Notices } from '../../infra/team/notices.js';
import type { Actor } from '../../protocol/actor.js';
import { forbidden, type Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';
import { AccessChange } from './access-change.js';
import { actorOfAccount, actorOfToken, WITH_ROLES } from './account.js';
import { isSecretOf } from './secret.js';

const LAST_USE_PRECISION_MS = 60_000;

/** Says who a secret stands for, and is the one way that this changes. */
@Injectable()
export class Access {
  /** Hears of each change at once, whichever node made it. A topic is the id of an account, a token or a session. */
  readonly feed = new Broadcast<undefined>();
  /** Saves queries on each call. A change replaces it, so a lookup that raced the change fills only the old one. */
  private recent = newCache();

  constructor(
    private readonly db: Database,
    private readonly caches: Caches,
    private readonly notices: Notices,
  ) {
    notices.listen('access', (id) => this.forget(id));
  }

  ofToken(secret: string): Promise<Actor | undefined> {
    const hash = digest(secret);
    if (isSecretOf('run', secret)) return this.run({ tokenHash: hash });
    return this.recall(`token ${hash}`, () => this.token({ hash }));
  }

  ofCookie(secret: string): Promise<Actor | undefined> {
    const hash = digest(secret);
    return this.recall(`cookie ${hash}`, () => this.session(hash));
  }

  /** The actor as they are now, or undefined if what they came with no longer works. */
  current({ id, cardId, session }: Actor): Promise<Actor | undefined> {
    if (session) return this.session(session.id);
    return cardId === null ? this.token({ id }) : this.run({ id });
  }

  /** Changes go one at a time, so none acts on a power, a name or a link that a rival is just taking away. */
  change<T>(work: (change: AccessChange) => Promise<T>): Promise<T> {
    return this.caches.change('access', () => this.commit(work));
  }

  /** `work` is given the actor as they are when its turn comes. */
  changeAs<T>(asker: Actor, work: (change: AccessChange, actor: Actor) => Promise<T>): Promise<T | Refusal> {
    return this.inTurn(asker, (actor) => this.commit((change) => work(change, actor)));
  }

  /** The same for work that changes no access, and must not overlap a change. */
  inTurn<T>(asker: Actor, work: (actor: Actor) => Promise<T>): Promise<T | Refusal> {
    return this.caches.change('access', async () => {
      const actor = await this.current(asker);
      return actor ? work(actor) : forbidden('Your access has just been revoked.');
    });
  }

  private async commit<T>(work: (change: AccessChange) => Promise<T>): Promise<T> {
    const touched = new Set<string>();
    try {
      return await this.db.$transaction(async (tables) => {
        const answer = await work(new AccessChange(tables, touched));
        await this.notices.tellWith(tables, 'access', [...touched]);
        return answer;
      });
    } finally {
      // Also after a failure, which may be only the loss of a commit's answer.
      for (const id of touched) this.forget(id);
    }
  }

  private forget(id: string): void {
    this.recent = newCache();
    this.feed.publish(id, undefined);
  }

  private async recall(key: string, find: () => Promise<Actor | undefined>): Promise<Actor | undefined> {
    const { recent } = this;
    const known = recent.get(key);
    if (known && (known.session?.expiresAt ?? Infinity) > Date.now()) return known;
    const actor = await find();
    recent.set(key, actor);
    return actor;
  }

  private async token(where: Prisma.TokenWhereUniqueInput): Promise<Actor | undefined> {
    const token = await this.db.token.findUnique({ where: { ...where, revokedAt: null } });
    return token ? actorOfToken(token) : undefined;
  }

  private async run(where: Prisma.RunWhereUniqueInput): Promise<Actor | undefined> {
    // A claim has a token only in a terminal, and no lease, which a laptop's sleep would lose.
    const OR = [{ leaseUntil: { gt: new Date() } }, { agent: null }];
    const run = await this.db.run.findUnique({ where: { ...where, state: 'running', OR } });
    if (!run) return undefined;
    const { id, holder: name, boardKey, cardId, lane } = run;
    return { id, name, role: run.agent === null ? 'agent' : 'run', boardKey, cardId, lane };
  }

  private async session(hash: string): Promise<Actor | undefined> {
    const now = new Date();
    const row = await this.db.signIn.findUnique({
      where: { hash, kind: 'browser', expiresAt: { gt: now } },
      include: { token: { where: { revokedAt: null } }, account: { include: WITH_ROLES } },
    });
    const actor = row?.account ? actorOfAccount(row.account) : row?.token && actorOfToken(row.token);
    if (!row || !actor) return undefined;
    if (now.getTime() - row.lastUsedAt.getTime() > LAST_USE_PRECISION_MS)
      await this.db.signIn.updateMany({ where: { hash }, data: { lastUsedAt: now } });
    return { ...actor, session: { id: hash, expiresAt: row.expiresAt.getTime() } };
  }
}

const newCache = () => new LRUCache<string, Actor>({ max: 1000, ttl: 1000 });
