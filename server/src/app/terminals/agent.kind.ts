import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { noop } from 'es-toolkit';
import { findAgent } from '../../infra/acp/start-agent.js';
import { TerminalSettings } from '../../infra/adapters/terminal-settings.js';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { faultLog } from '../../infra/fault-log.js';
import { settled } from '../../infra/settled.js';
import { actorOn, SYSTEM, type Actor } from '../../protocol/actor.js';
import type { Agent, Circumstances } from '../../protocol/agent.js';
import type { Card } from '../../protocol/card.js';
import { castingsFor } from '../../protocol/casting.js';
import {
  claimForTerminal,
  denyTerminalClaim,
  releaseTerminal,
} from '../../protocol/commands/terminal-claim.command.js';
import { conflict, forbidden, invalid, Refusal } from '../../protocol/refusal.js';
import { briefInTerminal, inTerminal, whyLetGo } from '../../protocol/terminals/agent-terminal.js';
import { newSecret } from '../accounts/secret.js';
import { AgentsService } from '../boards/agents.service.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { SecretStore } from '../boards/secret.store.js';
import { CardDoor } from '../cards/card.door.js';
import { CardFeed } from '../cards/card.feed.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { Workplaces } from '../cards/workplaces.js';
import { TerminalAccess } from './terminal.access.js';
import { TerminalKinds, type OpeningOnCard, type Plan, type TerminalRequest } from './terminal.kinds.js';

/** For an agent to show the answer to its move. Its token is dead by then, and the next holder waits. */
const LAST_WORDS_MS = 3_000;

const RELEASE_AGAIN_MS = 1_000;

const NO_BRIEF = forbidden('Only an agent in a terminal has a brief to get. claim_card gives one to any other.');

/** An agent's own interface in a card's worktree, with Sluice's tools. It holds the card for as long as it runs. */
@Injectable()
export class AgentKind {
  /** By the id of the claim. */
  private readonly briefs = new Map<string, string>();
  private readonly briefOnWorker;

  constructor(
    private readonly access: TerminalAccess,
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly secrets: SecretStore,
    private readonly cards: CardStore,
    private readonly door: CardDoor,
    private readonly feed: CardFeed,
    private readonly workplaces: Workplaces,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
    workers: CardWorkers,
    kinds: TerminalKinds,
  ) {
    kinds.set('agent', { deny: this.deny.bind(this), onCard: this.open.bind(this) });
    this.briefOnWorker = workers.define('brief', (_, claimId: string) => Promise.resolve(this.briefs.get(claimId)));
  }

  async briefFor({ id, role, cardId }: Actor): Promise<string | Refusal> {
    return (role === 'agent' && cardId !== null ? await this.briefOnWorker(cardId, id) : undefined) ?? NO_BRIEF;
  }

  /** Those that have an interface, and are installed somewhere. */
  async choices(actor: Actor, boardId: string) {
    const board = await this.boards.open(actor, boardId);
    const refusal = board instanceof Refusal ? board : await this.access.deny(actor, board.key);
    if (refusal) return refusal;
    const usable = (await this.agents.views()).filter(({ terminal, path }) => terminal && path);
    return usable.map(({ id, name = id }) => ({ id, name }));
  }

  private async deny(asker: Actor, cardId: string, request: TerminalRequest): Promise<Refusal | undefined> {
    const card = await this.cards.get(cardId);
    const [board, actor] = [await this.boards.of(card), actorOn(asker, card.boardKey)];
    const cast = denyTerminalClaim({ card, board, actor, now: Date.now() }) ?? (await this.cast(board, card, request));
    return cast instanceof Refusal ? cast : undefined;
  }

  /** The one that was asked for, or else the lane's. A board's choice of model holds only for the agent that it chose. */
  private async cast(board: Board, { lane }: Card, request: TerminalRequest) {
    const castings = castingsFor(board, board.workflow.lane(lane).specialist);
    const id = request.agent?.trim() ?? castings[0]?.agent;
    if (id === undefined) return invalid(`${board.key} has no agent of its own. Name one.`);
    const agent = await this.agents.find(id);
    if (agent instanceof Refusal) return agent;
    if (!agent.terminal)
      return conflict(`The definition of ${agent.id} has no \`terminal\`, so Sluice cannot start its own interface.`);
    const { path, advice } = this.agents.presenceHere({ ...agent, command: agent.terminal.command ?? agent.command });
    if (!path) return conflict(`${agent.name ?? agent.id} is not installed where the card is. ${advice}`);
    return { agent, model: castings.find((one) => one.agent === agent.id)?.model ?? null };
  }

  private async open(opening: OpeningOnCard): Promise<Plan | Refusal> {
    const { actor, board, request } = opening;
    const cast = await this.cast(board, opening.card, request);
    if (cast instanceof Refusal) return cast;
    const { secret: token, hash } = newSecret('run');
    const claimed = await this.door.submit(actor, opening.card.id, claimForTerminal(cast.agent.id, hash));
    if (claimed instanceof Refusal) return claimed;
    const { card, answer } = claimed;
    if (answer) return answer;

    const claimId = card.run?.id ?? '';
    const leave = await this.occupy(card.id);
    const own = new TerminalSettings(join(this.config.home, 'terminals', card.id), cast.agent);
    const afterwards = () => {
      this.briefs.delete(claimId);
      return settled(this.release(card.id, claimId), own.remove()).finally(leave);
    };
    try {
      this.endWithClaim(card, opening).catch(faultLog('terminals', { card: card.id }));
      const { brief } = await this.workplaces.prepare(card, true);
      this.briefs.set(claimId, briefInTerminal(brief, card, board.workflow));
      return { ...(await this.launchOf({ ...cast, token }, own, { ...opening, card })), afterwards };
    } catch (error) {
      await afterwards();
      throw error;
    }
  }

  /** No lease would end the claim, so a release that fails goes on trying behind. After a stop, the next start does it. */
  private async release(cardId: string, claimId: string, report = faultLog('terminals', { card: cardId })) {
    try {
      await this.door.submit(SYSTEM, cardId, releaseTerminal(claimId, 'finished'));
    } catch (error) {
      report(error);
      const again = () => void this.release(cardId, claimId, noop);
      delay(RELEASE_AGAIN_MS, undefined, { signal: this.shutdown.signal }).then(again, noop);
    }
  }

  /** As a run does, so that the next holder gets the worktree only once this agent is gone. Gives the way to leave. */
  private occupy(cardId: string): Promise<() => void> {
    return new Promise(
      (enter) => void this.workplaces.occupy(cardId, () => new Promise<void>((leave) => enter(leave))),
    );
  }

  private async endWithClaim({ id, lane, run }: Card, { over, end }: OpeningOnCard): Promise<void> {
    // One failed read must not end the watch: the agent would keep the worktree from every later holder.
    const look = () =>
      this.cards
        .get(id)
        .then((now) => (now.run?.id === run?.id ? undefined : now), faultLog('terminals', { card: id }));
    const card = await this.feed.until(id, look, over);
    if (!card) return;
    if (card.lane !== lane) await delay(LAST_WORDS_MS, undefined, { signal: over }).catch(noop);
    await end(whyLetGo(card, lane, (await this.boards.of(card)).workflow));
  }

  private async launchOf(
    player: Circumstances & { agent: Agent },
    own: TerminalSettings,
    { board, card, worktree }: OpeningOnCard,
  ) {
    const { agent: known, model, token } = player;
    const { agent, settings } = inTerminal(known, {
      card,
      url: `${this.config.url}/mcp`,
      worktree: worktree.path,
      folder: own.folder,
      settingsFile: own.file,
      isSandboxed: board.executor !== 'host',
    });
    await own.write(settings);
    const secrets = await this.secrets.variablesFor(board.key, 'agents');
    const found = findAgent(agent, { server: this.config, cwd: worktree.path, model, token, secrets });
    const executor = board.repository.work.executorFor(card.id, own.shownTo(found.agent));
    return { title: agent.name ?? agent.id, executor, launch: found.launch, passEnv: agent.env };
  }
}
