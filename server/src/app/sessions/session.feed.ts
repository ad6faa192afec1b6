import { Injectable } from '@nestjs/common';
import { Broadcast } from '../../infra/queue/broadcast.js';
import { Bus } from '../../infra/team/bus.js';

export interface SessionChange {
  ownerId: string;
  /** The boards with which what changed is shared, or was until now. */
  boards: string[];
  stirsInbox?: boolean;
  news?: { key: string; title: string; text: string };
}

const TOPIC = 'sessions';

/** Tells every node that sessions have changed. Null says that changes may have gone unheard. */
@Injectable()
export class SessionFeed {
  private readonly changes = new Broadcast<SessionChange | null>();

  constructor(private readonly bus: Bus) {
    bus.listen<SessionChange>(TOPIC, (change) => this.changes.publish(TOPIC, change));
    bus.onGap(() => this.changes.publish(TOPIC, null));
  }

  tell(ownerId: string, sharedWith: (string | null)[], more?: Pick<SessionChange, 'stirsInbox' | 'news'>): void {
    const change = { ownerId, boards: sharedWith.filter((key) => key !== null), ...more };
    this.changes.publish(TOPIC, change);
    void this.bus.tell(TOPIC, change);
  }

  listen(listener: (change: SessionChange | null) => void): void {
    this.changes.listen(TOPIC, listener);
  }

  watch(concerns: (change: SessionChange) => boolean): AsyncIterableIterator<true> {
    return this.changes.stream(TOPIC, true, (change) => (!change || concerns(change) ? true : undefined));
  }
}
