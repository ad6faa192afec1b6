import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { isPerson, type Actor } from '../../protocol/actor.js';
import { forbidden, type Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';
import { newSecret } from './secret.js';
import { actorOf } from './tokens.service.js';

export const SIGN_IN_MS = { link: 15 * 60_000, browser: 30 * 24 * 60 * 60_000 };

/** Turns a person's token into a one-time link, and the link into a browser's cookie. */
@Injectable()
export class SignInService {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
  ) {}

  async createLink(actor: Actor, boardKey?: string): Promise<{ url: string } | Refusal> {
    if (!isPerson(actor)) return forbidden(`Only a person can sign in, and this token's role is ${actor.role}.`);
    await this.db.signIn.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    const query = new URLSearchParams({
      code: await this.issue('link', actor.id),
      ...(boardKey && { board: boardKey }),
    });
    return { url: this.config.link(`/login?${query.toString()}`) };
  }

  /** Returns the browser's secret. Of two rival uses of one link, only the one that deletes it gets a secret. */
  async redeem(code: string): Promise<string | undefined> {
    const link = await this.find('link', code);
    if (!link) return undefined;
    const { count } = await this.db.signIn.deleteMany({ where: { hash: link.hash } });
    return count === 1 ? this.issue('browser', link.tokenId) : undefined;
  }

  async authenticate(secret: string): Promise<Actor | undefined> {
    const signIn = await this.find('browser', secret);
    return signIn ? actorOf(signIn.token) : undefined;
  }

  private find(kind: keyof typeof SIGN_IN_MS, secret: string) {
    return this.db.signIn.findUnique({
      where: { hash: digest(secret), kind, expiresAt: { gt: new Date() }, token: { revokedAt: null } },
      include: { token: true },
    });
  }

  private async issue(kind: keyof typeof SIGN_IN_MS, tokenId: string): Promise<string> {
    const { secret, hash } = newSecret(kind);
    await this.db.signIn.create({ data: { hash, kind, tokenId, expiresAt: new Date(Date.now() + SIGN_IN_MS[kind]) } });
    return secret;
  }
}
