import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SignInService } from '../../app/accounts/sign-in.service.js';
import { TokensService } from '../../app/accounts/tokens.service.js';
import { Config } from '../../infra/config/config.js';
import type { Actor } from '../../protocol/actor.js';

declare module 'fastify' {
  interface FastifyRequest {
    actor?: Actor;
  }
}

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;
const NEEDS_TOKEN = /^\/(graphql$|mcp$|api\/)/;
/** The routes that the web app uses, and that so take its cookie. */
const FOR_BROWSERS = ['/graphql', '/api/artifacts/:id'];

export const NO_TOKEN =
  'This needs a valid token, sent as "Authorization: Bearer TOKEN". A run\'s token ends with the run.';

/** Looks at every request first: where it comes from, and who is asking. */
@Injectable()
export class Gatekeeper {
  constructor(
    private readonly tokens: TokensService,
    private readonly signIn: SignInService,
    private readonly config: Config,
  ) {}

  /** Browsers share cookies between ports, so the name keeps two servers on one machine apart. */
  get cookieName(): string {
    return `sluice_${new URL(this.config.link('/')).port}`;
  }

  async admit(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> {
    const { host = '', origin, authorization, upgrade } = request.headers;
    const { publicUrl } = this.config;
    if (!LOOPBACK.test(host) && host !== publicUrl?.host) {
      return turnAway(reply, 403, 'Sluice is not served under this host name. Behind a proxy, set SLUICE_PUBLIC_URL.');
    }
    // Any other page, even one on another port of this machine, would be sent the browser's cookie.
    if (origin !== undefined && origin !== `http://${host}` && origin !== publicUrl?.origin) {
      return turnAway(reply, 403, 'Requests from pages of another origin are refused.');
    }

    const route = request.routeOptions.url ?? '';
    if (!NEEDS_TOKEN.test(route)) return undefined;
    const cookie = FOR_BROWSERS.includes(route) ? request.cookies[this.cookieName] : undefined;
    if (authorization !== undefined) request.actor = await this.bearer(authorization);
    else if (cookie) request.actor = await this.signIn.authenticate(cookie);

    // A WebSocket may bring its token in its first message instead. Until it has one, no resolver answers it.
    const maySendTokenLater =
      route === '/graphql' && request.method === 'GET' && upgrade === 'websocket' && !request.url.includes('?');
    if (request.actor || maySendTokenLater) return undefined;
    return turnAway(reply.header('www-authenticate', 'Bearer'), 401, NO_TOKEN);
  }

  async bearer(authorization: string): Promise<Actor | undefined> {
    const secret = /^bearer +(\S+)$/i.exec(authorization.trim())?.[1];
    return secret ? this.tokens.authenticate(secret) : undefined;
  }
}

const turnAway = (reply: FastifyReply, status: number, message: string) =>
  reply
    .code(status)
    .send({ errors: [{ message, extensions: { code: status === 401 ? 'unauthenticated' : 'forbidden' } }] });
