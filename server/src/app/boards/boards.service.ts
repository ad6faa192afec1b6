import { Injectable } from '@nestjs/common';
import { isNotNil, omit, pickBy } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database, type Prisma } from '../../infra/database/database.js';
import { Executors } from '../../infra/executors/executors.js';
import { withoutCredentials } from '../../infra/git/git.js';
import type { Remote } from '../../infra/git/remote.js';
import { Repositories } from '../../infra/git/repositories.js';
import type { Cache } from '../../infra/team/cache.js';
import { Caches } from '../../infra/team/caches.js';
import { Notices } from '../../infra/team/notices.js';
import { actorOn, asId, boardKeyOf, denyAdmin, denyBoard, denyOutsider, type Actor } from '../../protocol/actor.js';
import type { Cast } from '../../protocol/casting.js';
import { conflict, invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { partsOf, repositoryKeyOf, repositoryNamed, type InRepository } from '../../protocol/repository.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { EXECUTOR_NAMES } from '../../protocol/settings/sandbox.js';
import { clip, messageOf } from '../../protocol/text.js';
import type { Workflow } from '../../protocol/workflow.js';
import { AgentsService } from './agents.service.js';
import {
  BOARD_KEY,
  boardSettingsSchema,
  DEFAULT_MAX_RUNS,
  newBoardSchema,
  type Board,
  type BoardSettings,
  type NewBoard,
  type WholeBoard,
} from './board.js';
import { denyBroken, denyImageless, denyLoosening, denySandboxPaths } from './executor-choice.js';
import { RepositoryViews } from './repository.views.js';
import { denyMisfits, SettingsEditor } from './settings.editor.js';
import { columnsOf, WorkflowLoader, type WorkflowColumns } from './workflow.loader.js';

const ADDED = { repositories: { orderBy: { addedAt: 'asc' } } } as const;

interface Known {
  print: string;
  views: [Board, ...Board[]];
}

@Injectable()
export class BoardsService {
  /** Every change to a card reads its board, and only this service changes one. */
  private readonly known: Cache<Known | undefined>;
  private denyPullRequests?: (board: Board) => Promise<Refusal | undefined>;

  constructor(
    private readonly db: Database,
    private readonly workflows: WorkflowLoader,
    private readonly agents: AgentsService,
    private readonly editor: SettingsEditor,
    private readonly repositories: Repositories,
    private readonly views: RepositoryViews,
    private readonly executors: Executors,
    private readonly config: Config,
    private readonly notices: Notices,
    caches: Caches,
  ) {
    this.known = caches.of('board', (key, before) => this.read(key, before));
  }

  /** The board that a caller named, if their token covers it. */
  async open(actor: Actor, boardId: string): Promise<WholeBoard | Refusal> {
    const key = asId(boardId);
    return denyBoard(actor, key) ?? (await this.find(key)) ?? notFound(`There is no board ${clip(key, 40)}.`);
  }

  async openAsAdmin(actor: Actor, boardId: string): Promise<WholeBoard | Refusal> {
    const board = await this.open(actor, boardId);
    return board instanceof Refusal ? board : (denyAdmin(actor, board.key) ?? board);
  }

  /** For a watcher whom another server may have told of a change that this one is yet to hear of. */
  async openNewest(actor: Actor, boardId: string): Promise<WholeBoard | Refusal> {
    await this.notices.catchUp();
    return this.open(actor, boardId);
  }

  /** The board of a card that a caller named. For a run, whose token covers no whole board, it is that of its own card. */
  openFor(actor: Actor, cardId: string): Promise<WholeBoard | Refusal> {
    return actor.cardId ? this.get(boardKeyOf(actor.cardId)) : this.open(actor, boardKeyOf(cardId));
  }

  /** The board that a stored card or run is on. */
  async get(key: string): Promise<WholeBoard> {
    const board = await this.find(key);
    if (!board) throw new Error(`There is no board ${key}`);
    return board;
  }

  /** The repository that a caller named: `SHOP` is the board's first, and `SHOP/api` another. */
  async openRepository(actor: Actor, typed: string): Promise<Board | Refusal> {
    const { boardKey, repository: name } = partsOf(typed);
    const board = await this.open(actor, boardKey);
    const repository = board instanceof Refusal ? board : repositoryNamed(board, name);
    return repository instanceof Refusal ? repository : this.of({ boardKey, repository });
  }

  async openRepositoryAsAdmin(actor: Actor, typed: string): Promise<Board | Refusal> {
    const board = await this.openRepository(actor, typed);
    return board instanceof Refusal ? board : (denyAdmin(actor, board.key) ?? board);
  }

  /** The card's board, with the repository that the card works in. */
  async of(card: InRepository): Promise<Board> {
    const key = repositoryKeyOf(card);
    const board = this.viewsOf(await this.get(card.boardKey)).find(({ repositoryKey }) => repositoryKey === key);
    if (!board) throw new Error(`There is no repository ${key}`);
    return board;
  }

  /** From each of its repositories, first first. Those that were removed, and are kept for their cards, are among them. */
  viewsOf({ key }: WholeBoard): Board[] {
    return this.known.peek(key)?.views ?? [];
  }

  /** The board as it is now, for whoever has held it for a while. */
  latest(board: Board): Board {
    return this.viewsOf(board).find(({ repositoryKey }) => repositoryKey === board.repositoryKey) ?? board;
  }

  async list(actor: Actor): Promise<WholeBoard[]> {
    const rows = await this.db.board.findMany({ select: { key: true }, orderBy: { key: 'asc' } });
    return Promise.all(rows.filter(({ key }) => !denyBoard(actor, key)).map(({ key }) => this.get(key)));
  }

  /** With `login`, the repository is copied with a forge's credential and not with the user's own. */
  async create(actor: Actor, given: object, login?: Remote['login']): Promise<Board | Refusal> {
    const input = denyAdmin(actor, null) ?? newBoardSchema.read({ value: pickBy(given, isNotNil) });
    if (input instanceof Refusal) return input;
    const key = input.key.toUpperCase();
    if (!BOARD_KEY.test(key))
      return invalid('A board key is a letter and then up to 15 letters or digits, as in SHOP.');
    return this.known.change(key, () => this.insert(actor, key, input, login));
  }

  /** `isTried` is for a caller who has just tried the forge for pull requests. */
  async configure(
    actor: Actor,
    boardId: string,
    given: object,
    { isTried = false } = {},
  ): Promise<WholeBoard | Refusal> {
    const board = await this.openAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    const input = boardSettingsSchema.read({ value: pickBy(given, isNotNil) });
    if (input instanceof Refusal) return input;
    const agent = input.agent === undefined ? undefined : await this.agents.find(input.agent);
    if (agent instanceof Refusal) return agent;

    const { key } = board;
    return this.known.change(key, async () => {
      const present = await this.of({ boardKey: key });
      const settings = await this.settingsAfter(actor, present, input, present.workflow);
      if (settings instanceof Refusal) return settings;
      const turnsToForge = deliveryOf(present).by === 'push' && deliveryOf({ settings }).by === 'pull_request';
      const refusal = turnsToForge && !isTried && (await this.denyPullRequests?.(present));
      if (refusal) return refusal;
      const { executor, manual, maxRuns } = input;
      return this.update(key, { agent: agent?.id, executor, manual, maxRuns, settings });
    });
  }

  async setPaused(actor: Actor, boardId: string, paused: boolean): Promise<WholeBoard | Refusal> {
    const board = await this.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const { key } = board;
    return denyOutsider(actorOn(actor, key)) ?? this.known.change(key, () => this.update(key, { paused }));
  }

  /** Hears of every change to a board's settings or pause, once it is saved, whichever node made it. */
  onChange(listener: (board: WholeBoard) => void): void {
    this.known.onChange(({ views }) => listener(views[0]));
  }

  /** Is asked before a change of settings makes a board deliver by pull request, and may refuse it. */
  beforePullRequests(deny: (board: Board) => Promise<Refusal | undefined>): void {
    this.denyPullRequests = deny;
  }

  async keepFiles({ key, repositoryKey }: Board, keptFiles: Board['keptFiles']): Promise<void> {
    const { repository: name } = partsOf(repositoryKey);
    await this.changeRepositories(key, async () => {
      const data = { keptFiles };
      if (name) await this.db.repository.updateMany({ where: { boardKey: key, name }, data });
      else await this.db.board.update({ where: { key }, data });
    });
  }

  /** In its turn among the changes to the board, which is then read again. */
  changeRepositories<T>(key: string, change: () => Promise<T>): Promise<T> {
    return this.known.change(key, change);
  }

  /** Undefined if the board's workflow is no longer at that revision. */
  saveWorkflow(key: string, workflowRevision: number, data: Partial<WorkflowColumns>) {
    return this.known.change(key, async () => {
      const { count } = await this.db.board.updateMany({ where: { key, workflowRevision }, data });
      return count > 0 ? this.reread(key) : undefined;
    });
  }

  /** The board from its first repository, as the database has it now. */
  reread(key: string): Promise<Board> {
    this.known.outdate(key);
    return this.of({ boardKey: key });
  }

  private async update(key: string, data: Prisma.BoardUpdateInput): Promise<Board> {
    await this.db.board.update({ where: { key }, data });
    return this.reread(key);
  }

  private async insert(actor: Actor, key: string, input: NewBoard, login: Remote['login']): Promise<Board | Refusal> {
    if (await this.find(key)) return conflict(`The board ${key} already exists.`);
    const named = (input.workflow ?? input.workflowYaml) === undefined ? undefined : this.workflows.named(input);
    if (named instanceof Refusal) return named;
    const agent = input.agent === undefined ? undefined : await this.agents.find(input.agent);
    if (agent instanceof Refusal) return agent;
    const { executor = 'sandbox' } = input;
    const settings = await this.settingsAfter(
      actor,
      { agent: null, settings: {} },
      { ...input, executor },
      named?.workflow,
    );
    if (settings instanceof Refusal) return settings;
    const place = await this.repositories
      .create(key, input.repo, input.base, login)
      .catch((error: unknown) => invalid(`Cannot use ${withoutCredentials(input.repo)}: ${messageOf(error)}`));
    if (place instanceof Refusal) return place;
    const chosen =
      named ?? (await this.workflows.unnamed(this.repositories.open(place, { executor: 'sandbox' }).mirror));
    const workflow = chosen instanceof Refusal ? chosen : (denyMisfits(settings, {}, chosen.workflow) ?? chosen);
    if (workflow instanceof Refusal) return this.repositories.discard(place).then(() => workflow);

    const data = {
      key,
      ...place,
      ...columnsOf(workflow),
      agent: agent?.id,
      executor,
      manual: input.manual ?? false,
      maxRuns: input.maxRuns ?? DEFAULT_MAX_RUNS,
      settings,
    };
    await this.db.board.create({ data });
    return this.of({ boardKey: key });
  }

  private async settingsAfter(
    actor: Actor,
    present: Cast & Partial<Pick<Board, 'executor'>>,
    change: BoardSettings,
    workflow?: Workflow,
  ) {
    const settings = await this.editor.apply(present, change, workflow);
    if (settings instanceof Refusal) return settings;
    const next = { executor: change.executor, settings };
    return (
      denyLoosening(actor, present, next) ??
      denyImageless(present, next) ??
      denySandboxPaths(this.config, settings.sandbox, present.settings.sandbox) ??
      (await denyBroken(this.config, this.executors, present, next)) ??
      settings
    );
  }

  private async find(key: string): Promise<Board | undefined> {
    return BOARD_KEY.test(key) ? (await this.known.get(key))?.views[0] : undefined;
  }

  /** A node hears of its own changes too, so a row that is read again may be the one that it knows. */
  private async read(key: string, before: Known | undefined): Promise<Known | undefined> {
    const found = await this.db.board.findUnique({ where: { key }, include: ADDED });
    if (!found) return undefined;
    const print = JSON.stringify(omit(found, ['lastCardNumber']));
    if (print === before?.print) return before;

    const { repositories: added, ...row } = found;
    const { agent, manual, paused, maxRuns } = row;
    const executor = EXECUTOR_NAMES.find((name) => name === row.executor) ?? 'sandbox';
    const settings = row.settings as Board['settings'];
    const common = { key, agent, executor, manual, paused, maxRuns, settings, ...this.workflows.of(row) };
    return { print, views: this.views.of(common, row, added) };
  }
}
