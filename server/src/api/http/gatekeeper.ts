import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Access } from '../../app/accounts/access.js';
import { SessionKeys } from '../../app/sessions/session.keys.js';
import type { Actor } from '../../protocol/actor.js';
import { turnAway } from './errors.js';
import { FORGE_WEBHOOKS } from './forge-webhook.js';
import { Site } from './site.js';

declare module 'fastify' {
  interface FastifyRequest {
    actor?: Actor;
    /** Set instead of `actor` for a session key. */
    keyOwnerId?: string;
  }
}

const NEEDS_TOKEN = /^\/(graphql$|mcp$|metrics$|api\/(?!health$))/;
/** A balancer or a scraper asks by whatever address it knows. None of these takes a cookie. */
const PROBES = ['/healthz', '/livez', '/metrics'];
/** The routes that the web app uses, and that so take its cookie. */
const FOR_BROWSERS = ['/graphql', '/api/artifacts/:id'];
const FOR_SESSION_KEYS = ['/api/event', '/api/sessions', '/api/sessions/revoke-key'];

export const NO_TOKEN =
  'This needs a valid token, sent as "Authorization: Bearer TOKEN". A run\'s token ends with the run.';

/** Looks at every request first: where it comes from, and who is asking. */
@Injectable()
export class Gatekeeper {
  constructor(
    private readonly access: Access,
    private readonly keys: SessionKeys,
    private readonly site: Site,
  ) {}

  async admit(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> {
    const route = request.routeOptions.url ?? '';
    // A forge calls by whatever name a tunnel or a container has for this machine. It gets nothing without a signature.
    if (FORGE_WEBHOOKS.includes(route)) return undefined;
    const objection = PROBES.includes(route) ? undefined : this.site.objectTo(request);
    if (objection) return turnAway(reply, 403, objection);
    if (!NEEDS_TOKEN.test(route)) return undefined;

    const { authorization } = request.headers;
    if (FOR_SESSION_KEYS.includes(route)) request.keyOwnerId = await this.keys.ownerOf(secretIn(authorization));
    if (request.keyOwnerId) return undefined;
    const cookie = takesCookie(request) ? this.site.session(request) : undefined;
    if (authorization !== undefined) request.actor = await this.holderOf(authorization);
    else if (cookie) request.actor = await this.access.ofCookie(cookie);
    if (request.actor?.role === 'metrics' && route !== '/metrics')
      return turnAway(reply, 403, 'This token reads only /metrics.');

    // A WebSocket may bring its token in its first message instead, and is closed if it does not.
    if (request.actor || (route === '/graphql' && request.method === 'GET' && request.ws)) return undefined;
    return turnAway(reply.header('www-authenticate', 'Bearer'), 401, NO_TOKEN);
  }

  /** For a WebSocket's first message. */
  async bearer(authorization: string): Promise<Actor | undefined> {
    const actor = await this.holderOf(authorization);
    return actor?.role === 'metrics' ? undefined : actor;
  }

  private async holderOf(authorization: string): Promise<Actor | undefined> {
    const secret = secretIn(authorization);
    return secret ? this.access.ofToken(secret) : undefined;
  }
}

export const secretIn = (authorization = '') => /^bearer +(\S+)$/i.exec(authorization.trim())?.[1] ?? '';

/** Over plain HTTP a browser does not say which site caused a GET, so a cookie runs no operation that way. */
function takesCookie({ routeOptions: { url = '' }, method, ws }: FastifyRequest): boolean {
  return FOR_BROWSERS.includes(url) && (url !== '/graphql' || method === 'POST' || ws);
}
