import { Injectable } from '@nestjs/common';
import { clamp } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import type { AgentPause } from '../../protocol/commands/slot.command.js';
import { clip, inert } from '../../protocol/text.js';

const MINUTE = 60_000;

/** A limit that is hit again this soon after a pause is the same limit. */
const SAME_LIMIT_MS = 10 * MINUTE;

/** The agents that have reached a usage limit. It is their account's, so it holds for every card on every board. */
@Injectable()
export class AgentPauses {
  constructor(private readonly db: Database) {}

  async current(): Promise<AgentPause[]> {
    const rows = await this.db.agentPause.findMany({ where: { until: { gt: new Date() } } });
    return rows.map(({ since, until, ...pause }) => ({ ...pause, since: since.getTime(), until: until.getTime() }));
  }

  /** Until the time that the provider names, or else for a minute. Each pause in a row is at least twice the last. */
  async begin(agent: string, said: string, resetsAt: number | undefined): Promise<void> {
    const now = Date.now();
    const last = await this.db.agentPause.findUnique({ where: { agent } });
    const sinceLast = now - (last?.until.getTime() ?? 0);
    // Runs that were already going when it began meet the same limit.
    const strikes = last && sinceLast < SAME_LIMIT_MS ? last.strikes + (sinceLast > 0 ? 1 : 0) : 0;
    const isNamed = resetsAt !== undefined && resetsAt > now;
    const least = Math.min((isNamed ? 1000 : MINUTE) * 2 ** strikes, 30 * MINUTE);
    const wait = Math.max(clamp(isNamed ? resetsAt - now : 0, least, 12 * 60 * MINUTE), -sinceLast);

    const pause = { since: new Date(now), until: new Date(now + wait), strikes, message: clip(inert(said), 500) };
    await this.db.agentPause.upsert({ where: { agent }, create: { agent, ...pause }, update: pause });
  }

  /** The runs that it held back are looked at again. */
  async lift(agent: string): Promise<void> {
    await this.db.agentPause.deleteMany({ where: { agent } });
    await this.db.run.updateMany({ where: { state: 'queued', heldUntil: { not: null } }, data: { heldUntil: null } });
  }
}
