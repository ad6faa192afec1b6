import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { uniq } from 'es-toolkit';
import { SetupError } from '../../infra/config/setup-error.js';
import { Locks } from '../../infra/team/locks.js';
import { newWebhookSecret } from '../../infra/webhook-secret.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { conflict, forbidden, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { MOST_TRIES } from '../../protocol/webhooks/attempt.js';
import { FORMATS } from '../../protocol/webhooks/formats.js';
import {
  denyEvents,
  denyTargetName,
  denyTargetUrl,
  MOST_TARGETS,
  nameFor,
  readFormat,
  readTargetUrl,
} from '../../protocol/webhooks/target.js';
import { BoardsService } from '../boards/boards.service.js';
import { MessageStore } from './message.store.js';
import { WebhookSender } from './sender.js';
import { TargetStore, type Target } from './target.store.js';

/** Time to give the receiver its new secret. */
const FORMER_SECRET_MS = 86_400_000;

export interface TargetChange {
  url?: string;
  events?: string[];
  allowPrivate?: boolean;
  enabled?: boolean;
}

export type NewTarget = TargetChange & { url: string; name?: string; format?: string };

export type TargetView = Awaited<ReturnType<WebhooksService['viewOf']>>;

const offBy = ({ name }: Actor) => `${name} turned it off.`;

/** The server's network is not a board's to open. */
const denyAllowance = (actor: Actor) =>
  denyAdmin(actor, null) && forbidden('Only an admin of the whole server may point a webhook at private addresses.');

/** What an admin can do with a board's targets. Reading back a URL or a secret is not among them. */
@Injectable()
export class WebhooksService {
  constructor(
    private readonly boards: BoardsService,
    private readonly targets: TargetStore,
    private readonly messages: MessageStore,
    private readonly sender: WebhookSender,
    private readonly locks: Locks,
  ) {}

  async open(actor: Actor, boardId: string): Promise<{ key: string; targets: Target[] } | Refusal> {
    const board = await this.boards.openAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    return { key: board.key, targets: await this.targets.on(board.key) };
  }

  async named(actor: Actor, boardId: string, name: string): Promise<Target | Refusal> {
    const board = await this.open(actor, boardId);
    if (board instanceof Refusal) return board;
    return board.targets.find((one) => one.name === name) ?? notFound(`${board.key} has no webhook ${clip(name, 60)}.`);
  }

  async list(actor: Actor, boardId: string): Promise<TargetView[] | Refusal> {
    const board = await this.open(actor, boardId);
    return board instanceof Refusal ? board : Promise.all(board.targets.map((target) => this.viewOf(target)));
  }

  add(actor: Actor, boardId: string, given: NewTarget): Promise<TargetView | Refusal> {
    return this.inTurn(async () => {
      const board = await this.open(actor, boardId);
      if (board instanceof Refusal) return board;
      const url = readTargetUrl(given.url);
      if (url instanceof Refusal) return url;
      const format = readFormat(given.format, url);
      if (format instanceof Refusal) return format;

      const taken = board.targets.map(({ name }) => name);
      const { name = nameFor(url, format, taken), allowPrivate = false, enabled = true } = given;
      const events = uniq(given.events ?? FORMATS[format].defaultEvents);
      const refusal =
        (allowPrivate ? denyAllowance(actor) : undefined) ??
        denyTargetUrl(url, format, allowPrivate) ??
        denyTargetName(name) ??
        denyEvents(events);
      if (refusal) return refusal;
      if (taken.includes(name)) return conflict(`${board.key} already has a webhook ${name}.`);
      if (taken.length >= MOST_TARGETS) return conflict(`A board has at most ${MOST_TARGETS} webhooks.`);

      const [id, secret] = [randomUUID(), newWebhookSecret()];
      const place = { host: url.host, sealed: this.targets.seal(id, { url: url.href, secret }), allowPrivate };
      const state = { whyOff: enabled ? null : offBy(actor), setBy: actor.name, setAt: new Date() };
      const target = await this.targets.create({ id, boardKey: board.key, name, format, events, ...place, ...state });
      return this.viewOf(target, secret);
    });
  }

  update(actor: Actor, boardId: string, name: string, change: TargetChange): Promise<TargetView | Refusal> {
    return this.inTurn(async () => {
      const target = await this.named(actor, boardId, name);
      if (target instanceof Refusal) return target;
      const { allowPrivate = target.allowPrivate, enabled } = change;
      const events = uniq(change.events ?? target.events);
      // An allowance is given for one URL.
      const isAllowedAnew = allowPrivate && (!target.allowPrivate || change.url !== undefined);
      const refusal = (isAllowedAnew ? denyAllowance(actor) : undefined) ?? denyEvents(events);
      const place = refusal ?? (change.url === undefined ? {} : this.placeAt(change.url, { ...target, allowPrivate }));
      if (place instanceof Refusal) return place;

      const power = enabled === undefined ? {} : { whyOff: enabled ? null : (target.whyOff ?? offBy(actor)) };
      const stamp = { setBy: actor.name, setAt: new Date() };
      const changed = await this.targets.update(target, { events, allowPrivate, ...place, ...power, ...stamp });
      this.sender.wake([target.id]);
      return this.viewOf(changed);
    });
  }

  rotate(actor: Actor, boardId: string, name: string): Promise<TargetView | Refusal> {
    return this.inTurn(async () => {
      const target = await this.named(actor, boardId, name);
      if (target instanceof Refusal) return target;
      if (target.format !== 'standard')
        return conflict(`The secret of ${name} is its URL. Give it a new one of those.`);
      const present = this.targets.credentialsOf(target);
      if (!present) return unavailable(this.targets.keyIsLost);

      const [secret, former] = [newWebhookSecret(), { secret: present.secret, until: Date.now() + FORMER_SECRET_MS }];
      const sealed = this.targets.seal(target.id, { url: present.url, secret, former });
      return this.viewOf(await this.targets.update(target, { sealed, setBy: actor.name, setAt: new Date() }), secret);
    });
  }

  remove(actor: Actor, boardId: string, name: string): Promise<TargetView | Refusal> {
    return this.inTurn(async () => {
      const target = await this.named(actor, boardId, name);
      if (target instanceof Refusal) return target;
      const view = await this.viewOf(target);
      await this.targets.remove(target);
      return view;
    });
  }

  async viewOf(target: Target, newSecret?: string) {
    const { id, name, format, host, events, allowPrivate, whyOff, setBy, setAt } = target;
    const [pending, failed, [last]] = await Promise.all([
      this.messages.count(id, 'pending'),
      this.messages.count(id, 'failed'),
      this.messages.newest({ targetId: id, triesLeft: { lt: MOST_TRIES } }, 1),
    ]);
    const lastError = last?.attempts.at(-1)?.error ?? null;
    return {
      ...{ name, format, host, events, allowPrivate, setBy, pending, failed },
      setAt: setAt.toISOString(),
      enabled: whyOff === null,
      trouble: whyOff ?? (this.targets.credentialsOf(target) ? lastError : this.targets.keyIsLost),
      // A chat service checks no signature.
      secret: format === 'standard' ? (newSecret ?? null) : null,
    };
  }

  private placeAt(text: string, target: Target): object | Refusal {
    const url = readTargetUrl(text);
    if (url instanceof Refusal) return url;
    const present = this.targets.credentialsOf(target);
    if (!present) return unavailable(this.targets.keyIsLost);
    const refusal = denyTargetUrl(url, target.format, target.allowPrivate);
    return (
      refusal ?? {
        host: url.host,
        sealed: this.targets.seal(target.id, { ...present, url: url.href }),
        restsUntil: null,
      }
    );
  }

  /** One change at a time, since each is judged against the targets as they are. */
  private inTurn(change: () => Promise<TargetView | Refusal>): Promise<TargetView | Refusal> {
    return this.locks.run('webhook targets', change).catch((error: unknown) => {
      if (error instanceof SetupError) return unavailable(error.message);
      throw error;
    });
  }
}
