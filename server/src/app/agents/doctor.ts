import { Injectable } from '@nestjs/common';
import { difference, filterAsync, uniq } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Executors } from '../../infra/executors/executors.js';
import { serverMask } from '../../infra/fault-log.js';
import { Calls } from '../../infra/team/calls.js';
import { denyAdmin, SYSTEM, type Actor } from '../../protocol/actor.js';
import { tidyLabels } from '../../protocol/offer.js';
import { Refusal } from '../../protocol/refusal.js';
import { AgentsService, type AgentView } from '../boards/agents.service.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { SecretStore } from '../boards/secret.store.js';
import { Connections } from '../forge/connections.js';
import { checkup } from './checkup.js';
import { findingsIn, found, type Finding } from './finding.js';
import { checkForges } from './forge.checkup.js';
import { checkSandbox } from './machine.checkup.js';

/** The checkup as workers make it, since runs get their PATH and keys and not those of whoever asks. */
@Injectable()
export class Doctor {
  /** By the one agent that is looked at, or by null for all. */
  private readonly ongoing = new Map<string | null, Promise<Finding[]>>();
  private readonly checkups;

  constructor(
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly secrets: SecretStore,
    private readonly connections: Connections,
    private readonly executors: Executors,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.checkups = calls.defineOnWorkers('checkup', this.examineHere.bind(this));
  }

  async examine(actor: Actor, only: string | null = null): Promise<Finding[] | Refusal> {
    const one = denyAdmin(actor, null) ?? (only === null ? null : await this.agents.find(only));
    if (one instanceof Refusal) return one;
    const agents = one ? [await this.agents.view(one)] : await this.agents.views();
    const [boards, ofWorkers, ofForges] = await Promise.all([
      this.boards.list(actor),
      this.checkups(agents, only),
      one ? [] : checkForges(this.connections),
    ]);
    const findings = [...findingsIn(ofWorkers), ...ofForges];
    // An agent that fails to start may print its key.
    const masks = await Promise.all(boards.map(({ key }) => this.secrets.maskOf(key)));
    const mask = masks.reduce((all, one) => all.and(one), serverMask);
    return findings.map((finding) => ({ ...finding, message: mask.text(finding.message) }));
  }

  async examineSandbox(actor: Actor): Promise<Finding | Refusal> {
    const { home, isAlone } = this.config;
    return (
      denyAdmin(actor, null) ??
      (isAlone ? checkSandbox(home, true) : found('sandbox', 'ok', 'Each worker has its own.'))
    );
  }

  /** Those who ask while one is under way share it. */
  private examineHere(agents: AgentView[], only: string | null): Promise<Finding[]> {
    const work = this.ongoing.get(only) ?? this.lookAt(agents).finally(() => this.ongoing.delete(only));
    this.ongoing.set(only, work);
    return work;
  }

  /** A worker need not have an agent that another has, nor be fit for a board that asks for other labels. */
  private async lookAt(all: AgentView[]): Promise<Finding[]> {
    const { config, executors } = this;
    const labels = tidyLabels(config.role.labels);
    const boards = (await this.boards.list(SYSTEM)).filter(
      ({ settings }) => config.isAlone || difference(tidyLabels(settings.workers?.labels), labels).length === 0,
    );
    const agents = all
      .map((agent) => ({ ...agent, ...this.agents.presenceHere(agent) }))
      .filter(({ path, workers = [] }) => path !== null || workers.length === 0);
    const secretsOf = (key: string) => this.secrets.variablesFor(key, 'agents');
    const previewed = await this.previewedAmong(boards.flatMap((board) => this.boards.viewsOf(board)));
    return checkup({ config, executors, secretsOf, agents, boards, previewed });
  }

  /** A board whose policy cannot be read runs no preview, and says why by itself. */
  private async previewedAmong(boards: Board[]): Promise<string[]> {
    const hasPreview = async (board: Board) => {
      const policy = await this.policies.last(board).catch(() => undefined);
      return !board.manual && !(policy instanceof Refusal) && Boolean(policy?.config.preview);
    };
    return uniq((await filterAsync(boards, hasPreview)).map(({ key }) => key));
  }
}
