import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { faultLog } from '../../infra/fault-log.js';
import type { Worktree } from '../../infra/git/worktree.js';
import { log } from '../../infra/log.js';
import { boardKeyOf, SYSTEM, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { noteTerminalEnded, whyOutOfUse } from '../../protocol/commands/terminal.command.js';
import { conflict, invalid, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { TERMINAL_KINDS, TERMINAL_LIMITS, type Ending } from '../../protocol/terminals/terminal.js';
import { messageOf } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardFeed } from '../cards/card.feed.js';
import { CardStore } from '../cards/card.store.js';
import { Guests } from '../cards/guests.js';
import { Visits } from '../cards/visits.js';
import { TerminalAccess } from './terminal.access.js';
import { Terminal, type TerminalView } from './terminal.js';
import { TerminalKinds, type Plan, type TerminalRequest } from './terminal.kinds.js';

const { forEachPerson, forEachNode, unattendedHours } = TERMINAL_LIMITS;

export const NO_SUCH_TERMINAL = notFound('You have no such terminal. It was closed, or Sluice has restarted since.');

interface Entry {
  terminal: Terminal;
  unattended: NodeJS.Timeout;
  stopWatching: () => void;
}

/** What a terminal has been given so far, and must give back. */
interface Holdings {
  plan?: Plan;
  worktree?: Worktree;
  isOnRecord?: boolean;
  leave?: () => void;
}

/** The terminals on this node: it opens them, and ends them when their card, their opener or their time says so. */
@Injectable()
export class TerminalHost {
  private readonly entries = new Map<string, Entry>();
  private readonly report = faultLog('terminals');

  constructor(
    private readonly kinds: TerminalKinds,
    private readonly access: TerminalAccess,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly door: CardDoor,
    private readonly feed: CardFeed,
    private readonly visits: Visits,
    private readonly guests: Guests,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  of(personId: string): Terminal[] {
    return [...this.entries.values()].map(({ terminal }) => terminal).filter(({ opener }) => opener.id === personId);
  }

  /** Nobody is told that another's exists. To ask for a terminal is to attend to it. */
  find(personId: string, id: string): Terminal | Refusal {
    const entry = this.entries.get(id);
    if (entry?.terminal.opener.id !== personId) return NO_SUCH_TERMINAL;
    entry.unattended.refresh();
    return entry.terminal;
  }

  async open(actor: Actor, request: TerminalRequest): Promise<TerminalView | Refusal> {
    // Two programs would write to one session's file.
    const { sessionKey } = request;
    const same =
      sessionKey && this.of(actor.id).find((one) => one.request.sessionKey === sessionKey && !one.over.aborted);
    if (same) return same.hasStarted ? same.view : conflict('That session is just being resumed.');
    const full = this.denyMore(actor);
    if (full) return full;
    const terminal = this.enter(actor, request);
    const held: Holdings = {};
    const refusal = await this.start(terminal, held).catch((error: unknown) =>
      unavailable(`The terminal did not start: ${messageOf(error)}`),
    );
    if (!refusal) return terminal.view;
    await this.close(terminal, refusal.message);
    await this.wrapUp(terminal, { ...held, worktree: undefined }, { exitCode: null, message: refusal.message });
    return refusal;
  }

  /** Ends it if it still runs, and forgets it. */
  async close(terminal: Terminal, why: string): Promise<void> {
    const entry = this.entries.get(terminal.id);
    this.entries.delete(terminal.id);
    clearTimeout(entry?.unattended);
    entry?.stopWatching();
    await terminal.end(why);
  }

  private denyMore({ id }: Actor): Refusal | undefined {
    const { name, isAlone } = this.config;
    const where = isAlone ? '' : ` on ${name}`;
    const advice = 'Close one first. `sluice terminal list` shows yours.';
    if (this.of(id).length >= forEachPerson) return conflict(`You have ${forEachPerson} terminals${where}. ${advice}`);
    if (this.entries.size >= forEachNode) return conflict(`There are ${forEachNode} terminals${where}. ${advice}`);
    return undefined;
  }

  private enter(actor: Actor, request: TerminalRequest): Terminal {
    const terminal = new Terminal(this.config.nodeId, actor, request);
    const close = (why: string) => void this.close(terminal, why).catch(this.report);
    const unattended = setTimeout(close, unattendedHours * 3_600_000, `Nobody looked for ${unattendedHours} hours.`);
    const stopWatching = this.access.watch(actor, boardKeyOf(terminal.cardId ?? ''), () =>
      close(`${actor.name} lost the permission, or the sign-in or token that opened it.`),
    );
    this.entries.set(terminal.id, { terminal, unattended: unattended.unref(), stopWatching });
    return terminal;
  }

  private async start(terminal: Terminal, held: Holdings): Promise<Refusal | undefined> {
    const plan = await this.plan(terminal, held);
    if (plan instanceof Refusal) return plan;
    held.plan = plan;
    if (this.shutdown.signal.aborted) return unavailable('Sluice is stopping.');
    const refusal = await terminal.start(plan, (ending) => this.wrapUp(terminal, held, ending));
    if (!refusal) this.log(terminal, 'terminal_opened', `opened ${TERMINAL_KINDS[terminal.request.kind]}.`);
    return refusal;
  }

  private async plan(terminal: Terminal, held: Holdings): Promise<Plan | Refusal> {
    const { opener: actor, request, cardId, over, end } = terminal;
    const kind = this.kinds.get(request.kind);
    if (!kind) return invalid(`A terminal's kind is one of: ${[...this.kinds.keys()].join(', ')}.`);
    if ('withoutCard' in kind) {
      if (cardId !== null) return invalid(`A terminal of the kind ${request.kind} belongs to no card.`);
      held.leave = this.guests.admit(terminal);
      return kind.withoutCard({ actor, request, over, end });
    }
    if (cardId === null) return invalid(`A terminal of the kind ${request.kind} needs a card.`);

    const refusal =
      (await kind.deny?.(actor, cardId, request)) ??
      (await this.visits.touch(actor, cardId, `opened ${TERMINAL_KINDS[request.kind]} in a terminal`));
    if (refusal) return refusal;
    held.isOnRecord = true;
    const worktree = await this.visits.during(cardId, (ready) => {
      held.leave = this.guests.admit(terminal);
      return Promise.resolve(ready);
    });
    if (worktree instanceof Refusal) return worktree;
    held.worktree = worktree;
    const card = await this.follow(terminal, worktree);
    return kind.onCard({ actor, request, over, end, card, worktree, board: await this.boards.of(card) });
  }

  /** Ends the terminal once the card has no more use for this worktree. It gives the card as it is now. */
  private follow(terminal: Terminal, { cardId, repository }: Worktree): Promise<Card> {
    const whyEnd = async () => {
      const card = await this.cards.get(cardId);
      const hasMoved = (await this.boards.of(card)).repository.work.path !== repository.work.path;
      return hasMoved ? 'The card has changed its repository.' : whyOutOfUse(card, this.config.nodeId);
    };
    void this.feed
      .until(cardId, () => whyEnd().catch(this.report), terminal.over)
      .then((why) => why && terminal.end(why));
    return this.cards.get(cardId);
  }

  /** It never fails, and one step's failure costs no other. */
  private async wrapUp(terminal: Terminal, { plan, worktree, isOnRecord, leave }: Holdings, { message }: Ending) {
    const { cardId, opener, request } = terminal;
    if (worktree) await this.visits.keep(worktree);
    await plan?.afterwards?.().catch(this.report);
    if (isOnRecord && cardId !== null)
      await this.door.submit(SYSTEM, cardId, noteTerminalEnded(request.kind, opener.name, message)).catch(this.report);
    if (terminal.hasStarted) this.log(terminal, 'terminal_ended', `has left a terminal. ${message}`);
    leave?.();
  }

  private log({ id, opener, cardId }: Terminal, event: string, deed: string): void {
    log('info', 'terminals', `${opener.name} ${deed}`, { event, terminal: id, card: cardId ?? undefined });
  }
}
