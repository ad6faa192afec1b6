import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { guardedPost } from '../../infra/guarded-post.js';
import { Mask } from '../../protocol/secrets.js';
import { clip, inert } from '../../protocol/text.js';
import { judgeReply, type Reply } from '../../protocol/webhooks/attempt.js';
import { FORMATS } from '../../protocol/webhooks/formats.js';
import { secretsInUrl } from '../../protocol/webhooks/target.js';
import { MessageStore, type Message } from './message.store.js';
import { TargetStore, type Credentials, type Target } from './target.store.js';

const TIMEOUT_MS = 15_000;
const LOGGED_LENGTH = 500;

/** Makes one attempt at one message, and records what came of it. */
@Injectable()
export class Courier {
  constructor(
    private readonly targets: TargetStore,
    private readonly messages: MessageStore,
    private readonly shutdown: Shutdown,
  ) {}

  async attempt(target: Target, message: Message): Promise<Message> {
    const began = Date.now();
    const credentials = this.targets.credentialsOf(target);
    const reply = credentials ? await this.post(target, credentials, message) : { error: this.targets.keyIsLost };
    // The server cut it short, which is no fault of the target's. It is made again at the next start.
    if ('error' in reply && this.shutdown.signal.aborted) return message;

    const now = Date.now();
    const verdict = judgeReply(reply, {
      format: target.format,
      triesLeft: message.triesLeft,
      now,
      luck: Math.random(),
    });
    const mask = new Mask(credentials ? [credentials.secret, ...secretsInUrl(new URL(credentials.url))] : []);
    const logged = (text: string) => clip(inert(mask.text(text)).trim(), LOGGED_LENGTH).toWellFormed();
    const { status = null, body = '' } = 'error' in reply ? {} : reply;
    const error = verdict.error === null ? null : logged(verdict.error);

    if (verdict.isGone && error) await this.targets.turnOff(target, error);
    if (verdict.restsUntil) await this.targets.rest(target, verdict.restsUntil);
    const attempt = { at: new Date(began).toISOString(), ms: now - began, status, error, answer: logged(body) };
    return this.messages.record(message, attempt, verdict.message);
  }

  private async post(target: Target, { url, secret, former }: Credentials, { id, event }: Message): Promise<Reply> {
    const { Webhook } = await import('standardwebhooks');
    const now = new Date();
    const body = JSON.stringify(FORMATS[target.format].bodyOf(event));
    const secrets = former && former.until > now.getTime() ? [secret, former.secret] : [secret];
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'Sluice',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': secrets.map((one) => new Webhook(one).sign(id, now, body)).join(' '),
    };
    const { allowPrivate } = target;
    return guardedPost(new URL(url), {
      headers,
      body,
      allowPrivate,
      timeoutMs: TIMEOUT_MS,
      signal: this.shutdown.signal,
    });
  }
}
