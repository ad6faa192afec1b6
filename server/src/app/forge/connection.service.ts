import { Injectable } from '@nestjs/common';
import { isEqual, isNotNil, pickBy } from 'es-toolkit';
import { SetupError } from '../../infra/config/setup-error.js';
import { Database } from '../../infra/database/database.js';
import { ForgeError, type Forge, type ForgeAddress } from '../../infra/forges/forge.js';
import { openForge } from '../../infra/forges/forges.js';
import type { Remote } from '../../infra/git/remote.js';
import { Locks } from '../../infra/team/locks.js';
import { newWebhookSecret } from '../../infra/webhook-secret.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { conflict, invalid, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { deliveriesIn, partsOf } from '../../protocol/repository.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { RepositoryStore } from '../boards/repository.store.js';
import { pageOf } from './connection.address.js';
import {
  connectionSettingsSchema,
  credentialsOf,
  DEFAULT_POLL_SECONDS,
  newConnectionSchema,
  type ConnectionSettings,
} from './connection.input.js';
import { locate, pageOfRepository } from './connection.locator.js';
import { ConnectionRouter } from './connection.router.js';
import { cloneUrlOf, refusalFor, tryOut } from './connection.trial.js';
import { ConnectionViews, type ConnectionView } from './connection.views.js';
import { Connections, KEY_IS_LOST, type ConnectionLabel } from './connections.js';
import { ForgeHealth } from './forge.health.js';

export interface Connected {
  connection: ConnectionView;
  /** Set when it is new, and never told again. */
  webhookSecret: string | null;
  notes: string[];
}

/** Makes a board, or adds a repository to one. */
type Copy = (repo: string, login: Remote['login']) => Promise<Board | Refusal>;

/** What an admin can do with a repository's connection. Reading its credential back is not among them. */
@Injectable()
export class ConnectionService {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly repositories: RepositoryStore,
    private readonly connections: Connections,
    private readonly router: ConnectionRouter,
    private readonly views: ConnectionViews,
    private readonly health: ForgeHealth,
    private readonly locks: Locks,
  ) {
    boards.beforePullRequests((board) => this.denyUntried(board));
  }

  /** It always takes the credential anew, so a stored one cannot be sent to another address. */
  connect(actor: Actor, boardId: string, given: object): Promise<Connected | Refusal> {
    return this.asAdmin(actor, boardId, async (board) => {
      const present = this.connections.labelOf(board.repositoryKey);
      const asked = await readConnection(actor, given, await pageOfRepository(board.repo), present?.address);
      if (asked instanceof Refusal) return asked;
      const { input, address, credentials, forge } = asked;
      const settings = settingsAfter(present, input);
      const issuesOnly = input.issuesOnly ?? (present !== null && deliveryOf(board).by !== 'pull_request');
      const uses = { pullRequests: !issuesOnly, issues: issuesOnly || settings.importLabel !== null };
      const trial = await tryOut(board, address, forge, uses);
      if (trial instanceof Refusal) return trial;
      const isSame = isEqual(address, present?.address);
      const refusal =
        (isSame ? undefined : await this.denyStranding(board, forge)) ??
        (await this.deliverBy(actor, board, issuesOnly ? null : 'pull_request'));
      if (refusal) return refusal;

      const webhookSecret = isSame && (await this.connections.of(board.repositoryKey)) ? undefined : newWebhookSecret();
      const label = {
        ...{ repositoryKey: board.repositoryKey, address, cloneUrl: trial.cloneUrl, ...settings },
        ...{
          appId: 'appId' in credentials ? credentials.appId : null,
          connectedBy: actor.name,
          connectedAt: new Date(),
        },
      };
      await this.health.forget(board.repositoryKey);
      await this.connections.save(label, { credentials, webhookSecret });
      await this.router.reroute(board);
      return { connection: await this.views.of(label), webhookSecret: webhookSecret ?? null, notes: trial.notes };
    });
  }

  /** For a private repository that the machine's own git cannot reach. */
  async copyWith(actor: Actor, source: string, given: object, copy: Copy): Promise<Board | Refusal> {
    const asked = denyAdmin(actor, null) ?? (await readConnection(actor, given, pageOf(source)));
    if (asked instanceof Refusal) return asked;
    const { address, forge } = asked;
    const found = await forge.repository().catch(refusalFor);
    if (found instanceof Refusal) return found;
    if (!found.canPush) return invalid(`The credential can read ${address.repository}, and not write to it.`);
    const board = await copy(cloneUrlOf(address, found.cloneUrl), () => forge.gitLogin());
    if (board instanceof Refusal) return board;
    const { repositoryKey: key } = board;
    const connected = await this.connect(actor, key, { ...given, ...address, issuesOnly: false });
    if (!(connected instanceof Refusal)) return this.boards.latest(board);
    return new Refusal(connected.code, `${key} was created, and is not yet connected. ${connected.message}`);
  }

  configure(actor: Actor, boardId: string, given: object): Promise<ConnectionView | Refusal> {
    return this.whenConnected(actor, boardId, async (_, present) => {
      const input = connectionSettingsSchema.read({ value: pickBy(given, isNotNil) });
      if (input instanceof Refusal) return input;
      if (!(await this.connections.of(present.repositoryKey))) return unavailable(KEY_IS_LOST);
      const label = { ...present, ...settingsAfter(present, input) };
      await this.connections.save(label);
      return this.views.of(label);
    });
  }

  /** Has the forge create the webhook, or else makes a new secret for a person to enter there. */
  setUpWebhook(actor: Actor, boardId: string, byHand: boolean): Promise<Connected | Refusal> {
    return this.whenConnected(actor, boardId, async ({ repositoryKey: key }, label) => {
      const [opened, connection] = await Promise.all([this.connections.of(key), this.views.of(label)]);
      if (!opened) return unavailable(KEY_IS_LOST);
      if (byHand) {
        const webhookSecret = newWebhookSecret();
        await this.connections.save(label, { webhookSecret });
        return { connection, webhookSecret, notes: [] };
      }
      if (!connection.canCreateWebhook)
        return invalid(
          'The forge cannot reach this server, which has no SLUICE_PUBLIC_URL. Polling works without one.',
        );
      const created = opened.forge.subscribe(connection.webhookUrl, opened.webhookSecret);
      return created.then(() => ({ connection, webhookSecret: null, notes: [] }), refusalFor);
    });
  }

  disconnect(actor: Actor, boardId: string): Promise<ConnectionView | Refusal> {
    return this.whenConnected(actor, boardId, async (board, label) => {
      const view = await this.views.of(label);
      const refusal = await this.deliverBy(actor, board, null);
      if (refusal) return refusal;
      await this.connections.remove(board.repositoryKey);
      await this.health.forget(board.repositoryKey);
      await this.router.reroute(board);
      return view;
    });
  }

  /** A credential for issues may not be able to push, and their repository may not be the one with the board's code. */
  async denyUntried(board: Board): Promise<Refusal | undefined> {
    const connection = await this.connections.of(board.repositoryKey);
    if (!connection) return this.connections.labelOf(board.repositoryKey) ? unavailable(KEY_IS_LOST) : undefined;
    const trial = await tryOut(board, connection.address, connection.forge, { pullRequests: true, issues: false });
    if (!(trial instanceof Refusal)) return undefined;
    return new Refusal(trial.code, `${board.repositoryKey} cannot deliver by pull request. ${trial.message}`);
  }

  /** A card knows its request by number, which in another repository is someone else's. A renamed one keeps them. */
  private async denyStranding({ repositoryKey, repository }: Board, forge: Forge): Promise<Refusal | undefined> {
    const { boardKey, card } = deliveriesIn(repositoryKey);
    const open = await this.db.delivery.findFirst({
      where: { boardKey, pullRequest: { not: null }, card: { ...card, archived: false } },
    });
    if (!open?.pullRequest) return undefined;
    const request = await forge.pullRequest(open.pullRequest).catch(refusalFor);
    if (request instanceof Refusal && request.code === 'unavailable') return request;
    if (!(request instanceof Refusal) && request.branch === repository.work.branchOf(open.cardId)) return undefined;
    return conflict(
      `${open.cardId} has an open pull request in another repository. Merge or close that, or archive the card.`,
    );
  }

  private async deliverBy(actor: Actor, board: Board, by: 'pull_request' | null): Promise<Refusal | undefined> {
    if (board.repositoryKey !== board.key) return this.repositories.deliverBy(board, by ?? 'push');
    if (deliveryOf(board).by === (by ?? 'push')) return undefined;
    const changed = await this.boards.configure(
      actor,
      board.key,
      { settings: { delivery: { by } } },
      { isTried: true },
    );
    return changed instanceof Refusal ? changed : undefined;
  }

  private whenConnected<T>(
    actor: Actor,
    boardId: string,
    work: (board: Board, label: ConnectionLabel) => Promise<T | Refusal>,
  ): Promise<T | Refusal> {
    return this.asAdmin(actor, boardId, async (board) => {
      const label = this.connections.labelOf(board.repositoryKey);
      return label ? work(board, label) : notFound(`${board.repositoryKey} is connected to no forge.`);
    });
  }

  private async asAdmin<T>(actor: Actor, boardId: string, work: (board: Board) => Promise<T | Refusal>) {
    const board = await this.boards.openRepositoryAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    try {
      return await this.locks.run(`connection ${board.repositoryKey}`, async () => {
        await this.connections.load();
        return work(await this.boards.of(partsOf(board.repositoryKey)));
      });
    } catch (error) {
      if (error instanceof SetupError || error instanceof ForgeError) return unavailable(error.message);
      throw error;
    }
  }
}

async function readConnection(actor: Actor, given: object, page: URL | null, present?: ForgeAddress) {
  const input = newConnectionSchema.read({ value: pickBy(given, isNotNil) });
  if (input instanceof Refusal) return input;
  const credentials = credentialsOf(input);
  if (credentials instanceof Refusal) return credentials;
  const address = await locate(input, { page, present, mayChoose: !denyAdmin(actor, null) });
  if (address instanceof Refusal) return address;
  if ('appId' in credentials && address.kind !== 'github')
    return invalid('Only GitHub has Apps. Connect with a token.');
  return { input, credentials, address, forge: openForge(address, credentials) };
}

const settingsAfter = (present: ConnectionLabel | null, { importLabel, pollSeconds }: ConnectionSettings) => ({
  importLabel: (importLabel?.trim() ?? present?.importLabel) || null,
  pollSeconds: pollSeconds ?? present?.pollSeconds ?? DEFAULT_POLL_SECONDS,
});
