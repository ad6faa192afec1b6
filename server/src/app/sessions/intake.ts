import { Injectable } from '@nestjs/common';
import { Database, type AgentSessionRow } from '../../infra/database/database.js';
import { Locks } from '../../infra/team/locks.js';
import { Refusal } from '../../protocol/refusal.js';
import { hear, newsOf, stateAt, UNHEARD } from '../../protocol/sessions/live.js';
import { readReport, type Report } from '../../protocol/sessions/report.js';
import { cardAt, fitLine, nameOf, SESSION_ROOM } from '../../protocol/sessions/session.js';
import { uploadSchema } from '../../protocol/sessions/upload.js';
import { SessionFeed } from './session.feed.js';
import { keyOf, liveOf, SessionStore } from './session.store.js';

/** Takes what people's machines say of their sessions. */
@Injectable()
export class SessionIntake {
  constructor(
    private readonly db: Database,
    private readonly store: SessionStore,
    private readonly feed: SessionFeed,
    private readonly locks: Locks,
  ) {}

  async upload(ownerId: string, body: unknown): Promise<Refusal | undefined> {
    const upload = (await this.store.denyMore(ownerId)) ?? uploadSchema.read({ value: body });
    if (upload instanceof Refusal) return upload;
    const place = { machine: fitLine(upload.machine, SESSION_ROOM.machine), isLocal: false };
    this.feed.tell(ownerId, await this.store.keep(ownerId, upload.sessions, place));
    return undefined;
  }

  async report(ownerId: string, body: unknown): Promise<Refusal | undefined> {
    const report = readReport(body);
    if (report === null || report instanceof Refusal) return report ?? undefined;
    const key = keyOf(ownerId, report);
    return this.locks.run(`session ${key}`, async () => {
      const known = await this.db.agentSession.findUnique({ where: { key } });
      if (!known && (await this.isNoSession(report))) return undefined;
      const refusal = known ? undefined : await this.store.denyMore(ownerId);
      if (!refusal) await this.record({ key, ownerId }, known, report);
      return refusal;
    });
  }

  /** Gemini ends sessions that it never began, and a run on the host fires its user's hooks. */
  private async isNoSession({ what, cwd }: Report): Promise<boolean> {
    if (what === 'exit') return true;
    const cardId = cardAt(cwd);
    return cardId !== undefined && (await this.db.run.count({ where: { cardId, agent: { not: null } } })) > 0;
  }

  private async record(row: { key: string; ownerId: string }, known: AgentSessionRow | null, report: Report) {
    const now = new Date();
    const before = known ? liveOf(known) : UNHEARD;
    const after = hear(before, report, now.getTime());
    const { agent, id, cwd, machine, branch, terminal, what } = report;
    const prompt = what === 'prompt' ? report.prompt || report.title : '';
    const firsts = {
      // An agent's `cd` changes the folder that later events name.
      ...(!known?.cwd && !known?.isLocal && { cwd }),
      ...(!known?.title && { title: report.title || fitLine(prompt, SESSION_ROOM.title) }),
      ...(!known?.firstPrompt && { firstPrompt: prompt }),
    };
    const latest = { ...(machine && { machine }), ...(branch && { branch }), ...(terminal && { terminal }) };
    const update = { ...after, ...firsts, ...latest, heardAt: new Date(after.heardAt ?? now), updatedAt: now };
    const create = { ...row, agent, id, startedAt: now, ...update };
    const saved = await this.db.agentSession.upsert({ where: { key: row.key }, create, update });
    if (what === 'start') await this.closeOthers(saved);

    const text = newsOf(before, after, now.getTime());
    const shown = ['asks', 'lastPrompt', 'title', 'branch'] as const;
    const isSameState = stateAt(before, now.getTime()) === after.state;
    if (known && isSameState && text === null && shown.every((field) => known[field] === saved[field])) return;
    this.feed.tell(row.ownerId, [saved.sharedWith], {
      stirsInbox: text !== null || before.state === 'needs_approval',
      news: text === null ? undefined : { key: row.key, title: nameOf(saved), text },
    });
  }

  /** A terminal runs one session of a tool at a time, and the last may have ended with no word. */
  private async closeOthers({ key, ownerId, agent, machine, terminal }: AgentSessionRow): Promise<void> {
    if (terminal === null) return;
    const closed = await this.db.agentSession.updateManyAndReturn({
      where: { ownerId, agent, machine, terminal, key: { not: key }, state: { not: 'closed' } },
      data: { state: 'closed', asks: '', call: null },
      select: { sharedWith: true },
    });
    const boards = closed.map(({ sharedWith }) => sharedWith);
    if (boards.length > 0) this.feed.tell(ownerId, boards, { stirsInbox: true });
  }
}
