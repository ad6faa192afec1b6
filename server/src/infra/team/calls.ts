import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { withTimeout } from 'es-toolkit';
import { Refusal, unavailable } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';
import { Config } from '../config/config.js';
import { Shutdown } from '../config/shutdown.js';
import { isOutage, Outage } from '../outage.js';
import { ServerLock } from '../database/server-lock.js';
import { Bus } from './bus.js';
import { Nodes, type Node } from './nodes.js';

const PATIENCE_MS = 1_000;

/** Another node gave no answer. It may or may not have done what it was asked. */
export class Unreachable extends Outage {}

type Handler<Args extends unknown[], Result> = (...args: Args) => Promise<Result>;

interface WorkerAnswer<Result> {
  /** Its name. Null for a node that is alone. */
  worker: string | null;
  answer: Result | Refusal;
}

interface Request {
  id: string;
  from: string;
  name: string;
  args: unknown[];
}

type Reply = { id: string } & ({ value: unknown } | { refusal: Refusal } | { error: string; isOutage: boolean });

interface Waiting {
  nodeId: string;
  since: number;
  settle: (reply: Reply | undefined) => void;
}

const canAnswer = (node: Node | undefined) => node?.isPresent && !node.offer.isCutOff;

/**
 * Asks one node for something that only it can do. Arguments and results cross as JSON, but for a `Refusal`, and an
 * undefined argument arrives as null. A call waits for as long as that node is there. To this node it is a plain call.
 */
@Injectable()
export class Calls {
  private readonly handlers = new Map<string, Handler<never, unknown>>();
  private readonly waiting = new Map<string, Waiting>();

  constructor(
    private readonly config: Config,
    private readonly bus: Bus,
    private readonly nodes: Nodes,
    private readonly lock: ServerLock,
    private readonly shutdown: Shutdown,
  ) {
    const { nodeId: own } = config;
    bus.listen<Request>(`calls:${own}`, (request) => void this.serve(request));
    bus.listen<Reply>(`replies:${own}`, (reply) => this.waiting.get(reply.id)?.settle(reply));
    bus.onGap((cutOff) => this.giveUp(({ nodeId }) => cutOff === own || cutOff === nodeId));
    nodes.onLook((beganAt) => this.giveUp(({ nodeId, since }) => since < beganAt && !canAnswer(nodes.find(nodeId))));
    shutdown.signal.addEventListener('abort', () => this.giveUp(() => true));
  }

  /** Every node defines the same calls, as its services are made. */
  define<Args extends unknown[], Result>(name: string, handler: Handler<Args, Result>) {
    if (this.handlers.has(name)) throw new Error(`The call ${name} is defined twice`);
    this.handlers.set(name, handler);
    return (nodeId: string, ...args: Args): Promise<Result> =>
      nodeId === this.config.nodeId ? handler(...args) : (this.ask(nodeId, name, args) as Promise<Result>);
  }

  /** The same, for what only the leading server does. */
  defineOnLeader<Args extends unknown[], Result>(name: string, handler: Handler<Args, Result>): Handler<Args, Result> {
    const call = this.define(name, handler);
    return async (...args) => {
      const leaderId = this.nodes.leads ? this.config.nodeId : this.nodes.leader?.id;
      if (leaderId === undefined) throw new Unreachable('No server leads the team at the moment.');
      return call(leaderId, ...args);
    };
  }

  /** The same, for what can be done without. It answers undefined if the leader is gone, or is slow. */
  defineIfLed<Args extends unknown[], Result>(
    name: string,
    handler: (...args: Args) => Result,
  ): Handler<Args, Result | undefined> {
    const call = this.defineOnLeader(name, (...args: Args) => Promise.resolve(handler(...args)));
    return async (...args) =>
      this.nodes.leads ? handler(...args) : withTimeout(() => call(...args), PATIENCE_MS).catch(() => undefined);
  }

  /** The same, for what every node must do. One that joins later has nothing from before to undo. */
  defineOnAll<Args extends unknown[], Result>(name: string, handler: Handler<Args, Result>): Handler<Args, Result[]> {
    const call = this.define(name, handler);
    return async (...args) => {
      if (this.config.isAlone) return [await handler(...args)];
      const present = (await this.nodes.look()).filter(({ isPresent }) => isPresent);
      const answers = present.map(({ id }) => call(id, ...args));
      await Promise.allSettled(answers);
      return Promise.all(answers);
    };
  }

  /** The same, for what each worker that is taking work has its own answer to. One that fails costs only its own. */
  defineOnWorkers<Args extends unknown[], Result>(name: string, handler: Handler<Args, Result>) {
    const call = this.define(name, handler);
    return async (...args: Args): Promise<WorkerAnswer<Result>[]> => {
      if (this.config.isAlone) return [{ worker: null, answer: await handler(...args) }];
      const workers = this.nodes.all.filter(({ works, isPresent, state }) => works && isPresent && state === 'up');
      const answers = workers.map(async ({ id, name: worker }) => ({
        worker,
        answer: await call(id, ...args).catch((error: unknown) => unavailable(messageOf(error))),
      }));
      return Promise.all(answers);
    };
  }

  private async ask(nodeId: string, name: string, args: unknown[]): Promise<unknown> {
    if (this.shutdown.signal.aborted) throw new Unreachable(`${this.config.name} is stopping.`);
    const id = randomUUID();
    const reply = await new Promise<Reply | undefined>((settle) => {
      this.waiting.set(id, { nodeId, since: performance.now(), settle });
      const request: Request = { id, from: this.config.nodeId, name, args };
      void this.bus.tell(`calls:${nodeId}`, request).then((reached) => reached === 0 && settle(undefined));
    }).finally(() => this.waiting.delete(id));

    if (!reply) {
      const why = this.bus.isConnected ? 'does not answer' : 'cannot be asked, because Redis is out of reach';
      throw new Unreachable(`${this.nodes.find(nodeId)?.name ?? 'The worker'} ${why}.`);
    }
    if ('error' in reply) throw reply.isOutage ? new Unreachable(reply.error) : new Error(reply.error);
    if ('refusal' in reply) return new Refusal(reply.refusal.code, reply.refusal.message, reply.refusal.gate);
    return reply.value;
  }

  private async serve({ id, from, name, args }: Request): Promise<void> {
    let reply: Reply;
    try {
      // A node that was frozen wakes to what it was asked meanwhile, about cards that may since have gone to others.
      const outage = await this.lock.outage();
      if (outage) throw outage;
      const handler = this.handlers.get(name);
      if (!handler) throw new Error(`${this.config.name} runs another version of Sluice, which has no call ${name}.`);
      const value = await handler(...(args as never));
      reply = value instanceof Refusal ? { id, refusal: value } : { id, value };
    } catch (error) {
      reply = { id, error: messageOf(error), isOutage: isOutage(error) || this.shutdown.signal.aborted };
    }
    await this.bus.tell(`replies:${from}`, reply);
  }

  private giveUp(isLost: (call: Waiting) => boolean): void {
    for (const call of this.waiting.values()) if (isLost(call)) call.settle(undefined);
  }
}
