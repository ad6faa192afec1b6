import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { sortBy } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { isOutage } from '../../infra/outage.js';
import { Calls } from '../../infra/team/calls.js';
import { Nodes } from '../../infra/team/nodes.js';
import { actorOnlyOn, type Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { denyKeys, denySize, type Size } from '../../protocol/terminals/terminal.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { Handovers } from '../cards/handovers.js';
import { TerminalAccess } from './terminal.access.js';
import { NO_SUCH_TERMINAL, TerminalHost } from './terminal.host.js';
import { nodeOf, type Output, type Terminal, type TerminalView } from './terminal.js';
import type { TerminalRequest } from './terminal.kinds.js';

/** What one reader is sent at most. Of a faster flood it gets the screen as it is from time to time. */
const CHARACTERS_A_MS = 1024;

/** Terminals, for the people who opened them, through any node. */
@Injectable()
export class Terminals {
  private readonly openOnWorker;
  private readonly listOn;
  private readonly listOnWorkers;
  private readonly read;
  private readonly typeThere;
  private readonly resizeThere;
  /** It answers once the terminal's work is saved. */
  readonly close;

  constructor(
    private readonly host: TerminalHost,
    private readonly access: TerminalAccess,
    private readonly cards: CardStore,
    private readonly handovers: Handovers,
    private readonly calls: Calls,
    private readonly nodes: Nodes,
    private readonly config: Config,
    workers: CardWorkers,
  ) {
    const listHere = (personId: string) =>
      Promise.resolve(host.of(personId).flatMap(({ hasStarted, view }) => (hasStarted ? [view] : [])));
    this.listOn = calls.define('terminals of', listHere);
    this.listOnWorkers = calls.defineOnWorkers('all terminals of', listHere);
    this.openOnWorker = workers.define('open terminal', (cardId, actor: Actor, request: TerminalRequest) =>
      host.open(actor, { ...request, cardId }),
    );
    this.read = this.define('read terminal', (terminal, after: number | null) => terminal.read(after));
    this.typeThere = this.define(
      'type',
      async (terminal, keys: string) => (await terminal.type(keys)) ?? terminal.view,
    );
    this.resizeThere = this.define('resize terminal', async (terminal, { cols, rows }: Size) => {
      await terminal.resize(cols, rows);
      return terminal.view;
    });
    this.close = this.define('close terminal', async (terminal) => {
      await host.close(terminal, `${terminal.opener.name} closed it.`);
      return terminal.view;
    });
  }

  async open(actor: Actor, request: TerminalRequest): Promise<TerminalView | Refusal> {
    const misfit = denySize(request);
    if (misfit) return misfit;
    if (typeof request.cardId !== 'string') return this.host.open(actor, request);
    const card = await this.cards.open(actor, request.cardId);
    if (card instanceof Refusal) return card;
    const refusal = await this.access.deny(actor, card.boardKey);
    if (refusal) return refusal;
    await this.handovers.leaveUnfit(card);
    return this.openOnWorker(card.id, actorOnlyOn(actor, card.boardKey), request);
  }

  /** The actor's own, oldest first: on one card, or all. */
  async list(actor: Actor, cardId?: string | null): Promise<TerminalView[] | Refusal> {
    if (typeof cardId !== 'string') {
      const answers = await this.listOnWorkers(actor.id);
      const all = answers.flatMap(({ answer }) => (answer instanceof Refusal ? [] : answer));
      return sortBy(all, ['openedAt']);
    }
    const card = await this.cards.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const nodeId = this.config.isAlone ? this.config.nodeId : card.worker;
    const there = nodeId !== undefined && this.isPresent(nodeId) ? await this.listOn(nodeId, actor.id) : [];
    return there.filter((terminal) => terminal.cardId === card.id);
  }

  async type(actor: Actor, id: string, keys: string): Promise<TerminalView | Refusal> {
    return denyKeys(keys) ?? this.typeThere(actor, id, keys);
  }

  async resize(actor: Actor, id: string, size: Size): Promise<TerminalView | Refusal> {
    return denySize(size) ?? this.resizeThere(actor, id, size);
  }

  /** The whole screen, and then what follows. Each frame is fetched only once the last has been taken. */
  async watch(actor: Actor, id: string): Promise<AsyncIterableIterator<Output> | Refusal> {
    const first = await this.read(actor, id, null);
    return first instanceof Refusal ? first : this.follow(actor, id, first);
  }

  /** It simply stops if the terminal is out of reach. Whoever asks again is told why. */
  private async *follow(actor: Actor, id: string, first: Output): AsyncIterableIterator<Output> {
    for (let output = first; ;) {
      yield output;
      if (output.ending) return;
      if (output.data.length >= CHARACTERS_A_MS) await delay(output.data.length / CHARACTERS_A_MS);
      const next = await this.read(actor, id, output.position).catch((error: unknown) => {
        if (!isOutage(error)) throw error;
      });
      if (!next || next instanceof Refusal) return;
      output = next;
    }
  }

  /** A call on the node that has the terminal, which only its opener may make. */
  private define<Args extends unknown[], Result>(
    name: string,
    use: (terminal: Terminal, ...args: Args) => Promise<Result>,
  ) {
    const call = this.calls.define(name, async (personId: string, id: string, ...args: Args) => {
      const terminal = this.host.find(personId, id);
      return terminal instanceof Refusal ? terminal : use(terminal, ...args);
    });
    return async (actor: Actor, id: string, ...args: Args): Promise<Result | Refusal> =>
      this.isPresent(nodeOf(id)) ? call(nodeOf(id), actor.id, id, ...args) : NO_SUCH_TERMINAL;
  }

  private isPresent(nodeId: string): boolean {
    return this.nodes.find(nodeId)?.isPresent === true;
  }
}
