import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database, type AgentSessionRow } from '../../infra/database/database.js';
import { declarationsIn } from '../../infra/sessions/declarations.js';
import { resumeCommand } from '../../infra/sessions/resume-command.js';
import { BUILT_IN } from '../../infra/sessions/tools/built-in.js';
import { boardKeyOf, type Actor } from '../../protocol/actor.js';
import { stateAt } from '../../protocol/sessions/live.js';
import { liveOf } from './session.store.js';

type Reader = Pick<Actor, 'id'>;

/** Sessions as one reader is shown them. */
@Injectable()
export class SessionViews {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
  ) {}

  async of(reader: Reader, rows: AgentSessionRow[]) {
    const names = await this.namesOf(rows);
    return rows.map((row) => this.viewOf(reader, row, names));
  }

  async one(reader: Reader, row: AgentSessionRow) {
    return this.viewOf(reader, row, await this.namesOf([row]));
  }

  tools() {
    return [
      ...BUILT_IN.map(({ id, name }) => ({ id, name, isVerified: true })),
      ...declarationsIn(this.config.home).tools.map(({ id, name = id }) => ({ id, name, isVerified: false })),
    ];
  }

  private viewOf(reader: Reader, row: AgentSessionRow, names: Map<string, string>) {
    const state = stateAt(liveOf(row), Date.now());
    const isMine = row.ownerId === reader.id;
    return {
      ...pick(row, ['key', 'agent', 'id', 'cwd', 'title', 'firstPrompt', 'branch', 'machine', 'sharedWith']),
      cardId: isMine || boardKeyOf(row.cardId ?? '') === row.sharedWith ? row.cardId : null,
      state,
      detail: (state === 'needs_approval' ? row.asks : row.lastPrompt) || null,
      startedAt: row.startedAt.toISOString(),
      updatedAt: row.updatedAt.toISOString(),
      isMine,
      owner: names.get(row.ownerId) ?? '',
      isLocal: isMine && row.isLocal && this.config.isAlone,
      resumeCommand: (isMine && resumeCommand(row.agent, row.id)) || null,
    };
  }

  private async namesOf(rows: AgentSessionRow[]): Promise<Map<string, string>> {
    const ids = [...new Set(rows.map(({ ownerId }) => ownerId))];
    const people = await this.db.$queryRaw<{ id: string; name: string }[]>`
      SELECT id, name FROM "Account" WHERE id = ANY(${ids}) UNION ALL SELECT id, name FROM "Token" WHERE id = ANY(${ids})`;
    return new Map(people.map(({ id, name }) => [id, name]));
  }
}
