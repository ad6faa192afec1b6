import { Injectable } from '@nestjs/common';
import { maxBy } from 'es-toolkit';
import { CONFIG_PATH } from '../../fitness/config.js';
import { FITNESS_FOLDERS } from '../../fitness/policy.js';
import { describeProposal, shownSteps, type Step } from '../../fitness/proposal/description.js';
import { propose, type Proposal } from '../../fitness/proposal/propose.js';
import { tryProposal, type Trial } from '../../fitness/proposal/trial.js';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Calls } from '../../infra/team/calls.js';
import type { Actor } from '../../protocol/actor.js';
import { invalid, Refusal, unavailable } from '../../protocol/refusal.js';
import { partsOf, type RepositoryKey } from '../../protocol/repository.js';
import type { Mask } from '../../protocol/secrets.js';
import { clip, list, messageOf } from '../../protocol/text.js';
import type { Board, WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Placement } from '../boards/placement.js';
import { Policies } from '../boards/policies.js';
import { SecretStore } from '../boards/secret.store.js';
import { BaseFollower } from './base.follower.js';
import { Turns } from './turns.js';

const KEEPABLE = [CONFIG_PATH, ...FITNESS_FOLDERS.map((folder) => `${folder}/checks.md`)];

const LONGEST_COMMAND = 2000;

interface ShownTrial {
  state: 'running' | 'passed' | 'failed' | 'fault';
  steps: Step[];
  at: number;
}

/** Set-up and checks for a board whose repository lacks them. They judge nothing until a person has agreed. */
@Injectable()
export class ProposalsService {
  /** Each repository's latest, so that a page which is opened again finds it. */
  private readonly trials = new Map<RepositoryKey, ShownTrial>();
  private readonly proposeOn;
  private readonly lastTrials;

  constructor(
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly follower: BaseFollower,
    private readonly secrets: SecretStore,
    private readonly turns: Turns,
    private readonly placement: Placement,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
    calls: Calls,
  ) {
    this.proposeOn = calls.define('propose', this.proposeHere.bind(this));
    this.lastTrials = calls.defineOnWorkers('trial', (key: RepositoryKey) => Promise.resolve(this.trials.get(key)));
  }

  async propose(actor: Actor, boardId: string, shouldTry: boolean, testCommand?: string | null) {
    const board = await this.boards.openRepositoryAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    if (testCommand && (testCommand.length > LONGEST_COMMAND || /\p{Cc}/u.test(testCommand)))
      return invalid(`A test command is one line of up to ${LONGEST_COMMAND} characters.`);
    // A trial runs the repository's code, which a server never does.
    const node = shouldTry ? await this.placement.pick(board, board.repositoryKey) : this.config.nodeId;
    if (node instanceof Refusal) return node;
    return this.proposeOn(node, board.repositoryKey, shouldTry, testCommand ?? null).catch((error: unknown) =>
      unavailable(`A fault of the machine: ${clip(messageOf(error), 1000)}`),
    );
  }

  async lastTrial(actor: Actor, boardId: string): Promise<ShownTrial | undefined | Refusal> {
    const board = await this.boards.openRepositoryAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    const answers = await this.lastTrials(board.repositoryKey);
    return maxBy(
      answers.flatMap(({ answer }) => (!answer || answer instanceof Refusal ? [] : answer)),
      ({ at }) => at,
    );
  }

  /** Replaces what the board keeps. With no files, it keeps nothing. */
  async keep(actor: Actor, boardId: string, files: Proposal['files']): Promise<WholeBoard | Refusal> {
    const board = await this.boards.openRepositoryAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    if (files.some(({ path }) => !KEEPABLE.includes(path))) return invalid(`A board can keep only ${list(KEEPABLE)}.`);

    const kept = Object.fromEntries(files.map(({ path, text }) => [path, text]));
    const policy = await this.policies.at(board, await board.repository.mirror.lastBase(), kept);
    if (policy instanceof Refusal && files.length > 0) return policy;
    await this.boards.keepFiles(board, kept);
    await this.follower.follow(board.repositoryKey, { checksChanged: true });
    return this.boards.get(board.key);
  }

  private async proposeHere(key: RepositoryKey, shouldTry: boolean, testCommand: string | null) {
    const board = await this.boards.of(partsOf(key));
    const base = await board.repository.mirror.freshBase();
    const proposal = await propose(await this.policies.filesAt(board, base), testCommand?.trim());
    if (proposal instanceof Refusal) return proposal;
    const { mask } = await this.policies.secrecy(board, proposal.config.copy);
    const trial = shouldTry ? await this.tryInTurn(board, base, proposal, mask) : null;
    const where = trial && !this.config.isAlone ? `\n\nTried on the worker ${this.config.name}.` : '';
    return {
      files: proposal.files,
      passed: trial?.passed ?? null,
      steps: shownSteps(proposal, trial, mask),
      text: mask.text(describeProposal(proposal, trial)) + where,
    };
  }

  private async tryInTurn(board: Board, base: string, proposal: Proposal, mask: Mask): Promise<Trial> {
    const shown: ShownTrial = { state: 'running', steps: shownSteps(proposal, null, mask), at: Date.now() };
    this.trials.set(board.repositoryKey, shown);
    try {
      const trial = await this.turns.take(board, proposal.config.concurrency, () => this.try(board, base, proposal));
      shown.steps = shownSteps(proposal, trial, mask);
      shown.state = trial.passed ? 'passed' : 'failed';
      return trial;
    } catch (error) {
      shown.state = 'fault';
      throw error;
    }
  }

  private async try({ key, repository: { pool, local } }: Board, base: string, proposal: Proposal): Promise<Trial> {
    const slot = await pool.create('trial');
    try {
      const { checkout } = slot;
      await checkout.reset({ commit: base, base }, []);
      await local.copy(proposal.config.copy, checkout.root);
      const place = checkout.place(await this.secrets.variablesFor(key, 'checks'));
      return await this.shutdown.scope(({ signal }) => tryProposal(proposal, place, { signal }));
    } finally {
      await pool.discard(slot);
    }
  }
}
