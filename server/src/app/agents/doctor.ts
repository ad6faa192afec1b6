import { Injectable } from '@nestjs/common';
import { filterAsync, uniq } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Executors } from '../../infra/executors/executors.js';
import { serverMask } from '../../infra/fault-log.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { AgentsService } from '../boards/agents.service.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { SecretStore } from '../boards/secret.store.js';
import { Connections } from '../forge/connections.js';
import { checkup } from './checkup.js';
import { found, type Finding } from './finding.js';
import { checkForges } from './forge.checkup.js';
import { checkSandbox } from './machine.checkup.js';

/** The checkup as the server makes it, since runs get the server's PATH and keys and not those of whoever asks. */
@Injectable()
export class Doctor {
  /** By the one agent that is looked at, or by null for all. */
  private readonly ongoing = new Map<string | null, Promise<Finding[]>>();

  constructor(
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly secrets: SecretStore,
    private readonly connections: Connections,
    private readonly executors: Executors,
    private readonly config: Config,
  ) {}

  /** Those who ask while one is under way share it. */
  async examine(actor: Actor, only: string | null = null): Promise<Finding[] | Refusal> {
    const one = denyAdmin(actor, null) ?? (only === null ? null : await this.agents.find(only));
    if (one instanceof Refusal) return one;
    const agents = one ? [await this.agents.view(one)] : await this.agents.views();
    const { config, executors } = this;
    const secretsOf = (key: string) => this.secrets.variablesFor(key, 'agents');
    const boards = await this.boards.list(actor);
    const previewed = await this.previewedAmong(boards.flatMap((board) => this.boards.viewsOf(board)));
    const work =
      this.ongoing.get(only) ??
      checkup({ config, executors, secretsOf, agents, boards, previewed }).finally(() => this.ongoing.delete(only));
    this.ongoing.set(only, work);
    const findings = (await Promise.all([work, one ? [] : checkForges(this.connections)])).flat();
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

  /** A board whose policy cannot be read runs no preview, and says why by itself. */
  private async previewedAmong(boards: Board[]): Promise<string[]> {
    const hasPreview = async (board: Board) => {
      const policy = await this.policies.last(board).catch(() => undefined);
      return !board.manual && !(policy instanceof Refusal) && Boolean(policy?.config.preview);
    };
    return uniq((await filterAsync(boards, hasPreview)).map(({ key }) => key));
  }
}
