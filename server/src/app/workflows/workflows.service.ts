import { Injectable } from '@nestjs/common';
import { omit } from 'es-toolkit';
import { faultLog } from '../../infra/fault-log.js';
import { within } from '../../infra/within.js';
import { signatureOf, type Actor } from '../../protocol/actor.js';
import { conflict, invalid, Refusal, unavailable } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';
import { nameLanes, type Change } from '../../protocol/workflows/change.js';
import { effectOf, leftoversOf } from '../../protocol/workflows/effect.js';
import { denyUnguardable, withPlanApproval } from '../../protocol/workflows/plan-approval.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import {
  columnsOf,
  WorkflowLoader,
  type Chosen,
  type StoredChange,
  type WorkflowChoice,
} from '../boards/workflow.loader.js';
import { Census } from './census.js';
import { Refitter } from './refitter.js';
import { problemsIn, viewOfWorkflow } from '../../protocol/workflows/view.js';

/** How long the answer to a change waits for its cards. */
const PATIENCE_MS = 10_000;

export interface Proposal extends WorkflowChoice {
  fromRepository?: boolean | null;
  lanes?: Change['named'] | null;
}

/** Shows, previews and changes a board's workflow. */
@Injectable()
export class WorkflowsService {
  private readonly log = faultLog('workflows');

  constructor(
    private readonly boards: BoardsService,
    private readonly loader: WorkflowLoader,
    private readonly census: Census,
    private readonly refitter: Refitter,
  ) {}

  shipped() {
    return this.loader.shipped().map(({ workflow, yaml }) => viewOfWorkflow(workflow, yaml));
  }

  async read(actor: Actor, key: string) {
    const board = await this.boards.open(actor, key);
    return board instanceof Refusal ? board : this.view(board);
  }

  /** What is wrong with a proposal, or else what it would do. It changes nothing. */
  async check(actor: Actor, key: string, proposal: Proposal) {
    const board = await this.boards.openAsAdmin(actor, key);
    if (board instanceof Refusal) return board;
    const nothing = { revision: board.workflowState.revision, workflow: null, effect: null, notes: [] };
    const chosen = await this.choose(board, proposal);
    if (chosen instanceof Refusal) return { ...nothing, problems: problemsIn(chosen) };

    const workflow = viewOfWorkflow(chosen.workflow, chosen.yaml);
    const change = await this.plan(board, chosen, proposal.lanes ?? []);
    if (change instanceof Refusal) return { ...nothing, workflow, problems: problemsIn(change) };
    return { ...nothing, workflow, problems: [], ...(await this.preview(board, chosen, change)) };
  }

  /** Only if the board's workflow is still at `revision`. */
  async change(actor: Actor, key: string, revision: number, proposal: Proposal) {
    const board = await this.boards.openAsAdmin(actor, key);
    if (board instanceof Refusal) return board;
    if (revision !== board.workflowState.revision) return stale(board.key);
    const chosen = await this.choose(board, proposal);
    if (chosen instanceof Refusal) return chosen;
    const change = await this.plan(board, chosen, proposal.lanes ?? []);
    if (change instanceof Refusal) return change;

    const preview = await this.preview(board, chosen, change);
    const changed = await this.adopt(actor, board, chosen, change.named);
    if (changed instanceof Refusal) return changed;
    await within(PATIENCE_MS, this.refitter.finish(changed).catch(this.log));
    return { board: await this.view(await this.boards.get(board.key)), ...preview };
  }

  /** One write puts the new workflow in force, and records all that is needed to fit each card to it. */
  async adopt(actor: Actor, board: WholeBoard, chosen: Chosen, named: Change['named']): Promise<WholeBoard | Refusal> {
    const { key, workflow, workflowState: present } = board;
    const isSame = chosen.yaml === present.yaml && named.length === 0;
    if (isSame && chosen.origin === present.origin && present.trouble === null) return board;
    const was = omit(columnsOf({ ...present, workflow }), ['workflowFollows']);
    const change: StoredChange = { ...was, named, by: signatureOf(actor) };
    const saved = await this.boards.saveWorkflow(key, present.revision, {
      ...columnsOf(chosen),
      workflowTrouble: null,
      workflowRevision: present.revision + 1,
      workflowChange: isSame ? null : JSON.stringify(change),
    });
    return saved ?? stale(key);
  }

  private async choose({ key: boardKey }: WholeBoard, proposal: Proposal): Promise<Chosen | Refusal> {
    const isNamed = typeof (proposal.workflow ?? proposal.workflowYaml) === 'string';
    if (isNamed === Boolean(proposal.fromRepository)) {
      return invalid("Name a shipped workflow, give one as YAML, or ask for the repository's: one of the three.");
    }
    if (isNamed) return this.loader.named(proposal);
    const { mirror } = (await this.boards.of({ boardKey })).repository;
    const base = await mirror
      .freshBase()
      .catch((error: unknown) => unavailable(`Cannot read ${mirror.baseBranch}: ${messageOf(error)}`));
    return base instanceof Refusal ? base : this.loader.inRepository(mirror, base);
  }

  private async plan(board: WholeBoard, chosen: Chosen, lanes: Change['named']): Promise<Change | Refusal> {
    const refusal = denyUnguardable(chosen.workflow, board.settings);
    if (refusal) return refusal;
    if (!board.change) return nameLanes(board.workflow, withPlanApproval(chosen.workflow, board.settings), lanes);
    const left = await this.refitter.cardsLeft(board);
    return conflict(`The last change of the workflow has ${left} cards still to move. Try again when it is done.`);
  }

  private async preview(board: WholeBoard, chosen: Chosen, change: Change) {
    const stopsFollowing = board.workflowState.origin === 'repository' && chosen.origin !== 'repository';
    return {
      effect: effectOf(change, await this.census.all(board.key, board.workflow)),
      notes: [
        ...chosen.notes,
        ...leftoversOf(change, board.settings),
        ...(stopsFollowing ? [`The board stops following the workflow on ${board.first.base}.`] : []),
      ],
    };
  }

  private async view(board: WholeBoard) {
    const { yaml, ...state } = board.workflowState;
    return {
      ...state,
      workflow: viewOfWorkflow(board.workflow, yaml),
      cardsLeft: await this.refitter.cardsLeft(board),
    };
  }
}

const stale = (key: string) =>
  conflict(`The workflow of ${key} has changed since you read it. Nothing was saved. Read it again.`);
