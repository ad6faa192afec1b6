import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Config } from '../../infra/config/config.js';
import { cookiePathOf } from './cookie-path.js';

const LOOPBACK = /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|\[::1\]|::1)(:\d+)?$/i;
const SESSION = 'sluice';

/**
 * Sluice as a browser sees it: the addresses that it answers to, and its cookies. One server has up to two, its own
 * and the public one. A proxy may or may not pass on the Host that the browser sent, but it always passes on Origin.
 */
@Injectable()
export class Site {
  private teamMark?: string;

  constructor(private readonly config: Config) {}

  /** Why the request is refused, whatever token it brings. */
  objectTo({ headers: { host = '', origin }, socket }: FastifyRequest): string | undefined {
    // A page whose own name has been pointed at this machine sends that name. On loopback it looks like any proxy.
    const isRemoteProxy =
      this.config.isTrustedProxy(socket.remoteAddress) && !LOOPBACK.test(socket.remoteAddress ?? '');
    if (!this.isOwn(host) && !this.isPublic(host) && !isRemoteProxy) {
      return 'Sluice is not served under this host name. Behind a proxy, set SLUICE_PUBLIC_URL, and pass on Host.';
    }
    // Any other page, even one on another port of this machine, would be sent the browser's cookie.
    if (origin !== undefined && origin !== this.config.publicUrl?.origin && !this.isOwnPage(origin, host)) {
      return 'Requests from pages of another origin are refused. Behind a proxy, set SLUICE_PUBLIC_URL.';
    }
    return undefined;
  }

  /** The session's secret, unless another site made the browser ask: a link or an image sends no Origin to judge. */
  session(request: FastifyRequest): string | undefined {
    const from = request.headers['sec-fetch-site'] ?? 'none';
    return from === 'same-origin' || from === 'none' ? this.cookie(request) : undefined;
  }

  /** A cookie, whoever caused the request. */
  cookie({ headers: { host = '', origin }, cookies }: FastifyRequest, name = SESSION): string | undefined {
    const { plain, secure } = this.namesOf(name);
    if (!secure) return cookies[plain];
    // A neighbouring subdomain can plant the plain name, so it never counts at the public address.
    const mayBeDirect = this.isOwn(host) && origin !== this.config.publicUrl?.origin;
    return (mayBeDirect ? cookies[plain] : undefined) ?? cookies[secure];
  }

  /** Answers the end of the address at which the page must next be loaded, to learn where the cookie is sent. */
  setSession(reply: FastifyReply, session: string, lifeMs: number): string {
    const path = cookiePathOf(session);
    this.setCookie(reply, session, lifeMs, SESSION, path);
    return this.secureNameFor(reply.request, SESSION) ? '' : `#cookie=${path}`;
  }

  clearSession(reply: FastifyReply): FastifyReply {
    const session = this.session(reply.request);
    if (session) void reply.clearCookie(this.namesOf(SESSION).plain, { ...flags(false), path: cookiePathOf(session) });
    return this.clearCookie(reply, SESSION);
  }

  setCookie(reply: FastifyReply, value: string, lifeMs: number, name: string, plainPath = '/'): void {
    const [secure, maxAge] = [this.secureNameFor(reply.request, name), Math.floor(lifeMs / 1000)];
    if (secure) void reply.setCookie(secure, value, { ...flags(true), maxAge });
    else void reply.setCookie(this.namesOf(name).plain, value, { ...flags(false), path: plainPath, maxAge });
  }

  clearCookie(reply: FastifyReply, name: string): FastifyReply {
    const { plain, secure } = this.namesOf(name);
    if (secure) void reply.clearCookie(secure, flags(true));
    return reply.clearCookie(plain, flags(false));
  }

  /** Browsers share cookies between ports, so the names keep two Sluices on one machine apart. A team is one. */
  private namesOf(name: string) {
    const { publicUrl, url, isAlone, secretKey } = this.config;
    const port = publicUrl?.port;
    const own = isAlone ? new URL(url).port : (this.teamMark ??= secretKey.derive('cookie').slice(0, 8));
    return {
      plain: `${name}_${port || own}`,
      secure: publicUrl?.protocol === 'https:' ? `__Host-${name}${port ? `_${port}` : ''}` : undefined,
    };
  }

  /** With an HTTPS address, a cookie is Secure unless the browser says that its page is on the server's own. */
  private secureNameFor({ headers: { host = '', origin } }: FastifyRequest, name: string): string | undefined {
    return this.isOwnPage(origin, host) ? undefined : this.namesOf(name).secure;
  }

  private isOwn(host: string): boolean {
    return LOOPBACK.test(host) || `http://${host}` === this.config.url;
  }

  private isOwnPage(origin: string | undefined, host: string): boolean {
    return this.isOwn(host) && origin === `http://${host}`;
  }

  /** Proxies drop the port, or add the default one. */
  private isPublic(host: string): boolean {
    return host.toLowerCase().replace(/:\d+$/, '') === this.config.publicUrl?.hostname;
  }
}

/** Lax, since an identity provider sends the browser back from its own site. */
const flags = (secure: boolean) => ({ path: '/', httpOnly: true, sameSite: 'lax', secure }) as const;
