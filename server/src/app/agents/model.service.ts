import { Injectable } from '@nestjs/common';
import { Catalog } from '../../infra/config/catalog.js';
import { Config } from '../../infra/config/config.js';
import { Executors } from '../../infra/executors/executors.js';
import { Calls } from '../../infra/team/calls.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { USUAL_ENDPOINTS } from '../../protocol/model.js';
import { OWN_AGENT, readModelChoice, withModel, type ModelChoice } from '../../protocol/own-agent.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { ModelStore, type StoredModel } from '../boards/model.store.js';
import { findingsIn, type Finding } from './finding.js';
import { tryModel } from './model.trial.js';

const NO_MODEL = notFound('No model has been chosen. Choose one with: sluice agent model set');

/** Lets an admin of the whole server choose and test the model of Sluice's own agent. Nobody can read its key back. */
@Injectable()
export class ModelService {
  private readonly tryOnWorkers;

  constructor(
    private readonly store: ModelStore,
    catalog: Catalog,
    executors: Executors,
    config: Config,
    calls: Calls,
  ) {
    this.tryOnWorkers = calls.defineOnWorkers('try model', async ({ settings, key }: StoredModel) => {
      const agent = catalog.agents.get(OWN_AGENT);
      return agent ? [await tryModel(withModel(agent, settings), key, { config, executors })] : [];
    });
  }

  async show(actor: Actor) {
    const stored = denyAdmin(actor, null) ?? (await this.store.get());
    return stored instanceof Refusal ? stored : stored ? viewOf(stored) : null;
  }

  async set(actor: Actor, choice: ModelChoice) {
    const model = denyAdmin(actor, null) ?? (await this.complete(choice));
    if (model instanceof Refusal) return model;
    await this.store.set(model);
    return viewOf(model);
  }

  async remove(actor: Actor) {
    const shown = (await this.show(actor)) ?? NO_MODEL;
    if (!(shown instanceof Refusal)) await this.store.remove();
    return shown;
  }

  /** With no choice, it tests the stored one. It stores nothing. */
  async test(actor: Actor, choice?: ModelChoice | null): Promise<{ findings: Finding[] } | Refusal> {
    const model = denyAdmin(actor, null) ?? (await (choice ? this.complete(choice) : this.store.get())) ?? NO_MODEL;
    return model instanceof Refusal ? model : { findings: findingsIn(await this.tryOnWorkers(model)) };
  }

  private async complete(choice: ModelChoice): Promise<StoredModel | Refusal> {
    const read = readModelChoice(choice);
    if (read instanceof Refusal) return read;
    const { settings } = read;
    const stored = await this.store.get();
    const key = read.key ?? (stored?.settings.endpoint === settings.endpoint ? stored.key : undefined);
    const needsKey = settings.api !== 'compatible' && settings.endpoint === USUAL_ENDPOINTS[settings.api];
    if (key) return { settings, key };
    return needsKey ? invalid(`${settings.endpoint} needs a key.`) : { settings, key: undefined };
  }
}

const viewOf = ({ settings, key }: StoredModel) => ({ ...settings, hasKey: key !== undefined });
