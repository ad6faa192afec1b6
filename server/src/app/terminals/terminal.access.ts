import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { actorOn, denyBoard, isTeammate, type Actor } from '../../protocol/actor.js';
import { forbidden, type Refusal } from '../../protocol/refusal.js';
import { Access } from '../accounts/access.js';

const REVOKED = forbidden('Your access has been revoked.');
const UNKNOWN = forbidden('Sluice could not check that you still have the terminal permission.');

/** The terminal permission, which covers a board's terminals and its worktrees' files. */
@Injectable()
export class TerminalAccess {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
  ) {}

  async deny(asker: Actor, boardKey: string): Promise<Refusal | undefined> {
    const outside = denyBoard(asker, boardKey);
    if (outside) return outside;
    const actor = actorOn(asker, boardKey);
    if (actor.role === 'admin') return undefined;
    if (!isTeammate(actor))
      return forbidden(`Terminals and files are for a board's admins and members, and your role is ${actor.role}.`);
    if ((await this.db.terminalGrant.count({ where: { boardKey, holderId: actor.id } })) > 0) return undefined;
    return forbidden(`You lack the terminal permission on ${boardKey}. Ask one of its admins for it.`);
  }

  /**
   * Calls `onLost` once, on any node, when the actor loses the permission or the session or token that they came with.
   * It looks at once too, so a loss since `deny` is not missed. Returns the function that stops watching.
   */
  watch(actor: Actor, boardKey: string, onLost: (why: Refusal) => void): () => void {
    let isWatching = true;
    const stop = () => {
      isWatching = false;
      for (const one of stops) one();
    };
    const look = () =>
      void this.access
        .current(actor)
        .then((now) => (now ? this.deny(now, boardKey) : REVOKED))
        .catch(() => UNKNOWN)
        .then((why) => {
          if (!why || !isWatching) return;
          stop();
          onLost(why);
        });
    const topics = actor.session ? [actor.id, actor.session.id] : [actor.id];
    const stops = topics.map((topic) => this.access.feed.listen(topic, look));
    look();
    return stop;
  }
}
