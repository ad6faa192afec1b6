import { Injectable } from '@nestjs/common';
import { omit } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Notices } from '../../infra/team/notices.js';
import type { ModelApi, ModelSettings } from '../../protocol/model.js';
import { OWN_AGENT as id } from '../../protocol/own-agent.js';

export interface StoredModel {
  settings: ModelSettings;
  /** Undefined also if the key that it was encrypted with is gone. */
  key: string | undefined;
}

/** The server's model, for Sluice's own agent. */
@Injectable()
export class ModelStore {
  constructor(
    private readonly db: Database,
    private readonly notices: Notices,
    private readonly config: Config,
  ) {}

  async get(): Promise<StoredModel | undefined> {
    const row = await this.db.agentModel.findUnique({ where: { id } });
    if (!row) return undefined;
    const settings = { ...omit(row, ['id', 'sealed']), api: row.api as ModelApi };
    return { settings, key: row.sealed ? this.config.secretKey.open(row.sealed, labelOf(settings)) : undefined };
  }

  async set({ settings, key }: StoredModel): Promise<void> {
    const { context = null, inputPrice = null, outputPrice = null } = settings;
    const sealed = key ? this.config.secretKey.seal(key, labelOf(settings)) : null;
    const update = { ...settings, context, inputPrice, outputPrice, sealed };
    await this.db.agentModel.upsert({ where: { id }, create: { id, ...update }, update });
    await this.notices.tell('agents', id);
  }

  async remove(): Promise<void> {
    await this.db.agentModel.deleteMany();
    await this.notices.tell('agents', id);
  }
}

const labelOf = ({ endpoint }: ModelSettings) => `model ${endpoint}`;
