import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SESSION_MS } from '../../app/accounts/access-change.js';
import { Access } from '../../app/accounts/access.js';
import type { Admission, Visitor } from '../../app/accounts/visitor.js';
import { Site } from './site.js';

const MARK = { name: 'sluice_known', lifeMs: 365 * 24 * 60 * 60_000 };

/** Past every field's own limit, so a cut text is still refused, and a stranger's megabytes cost nothing. */
const MAX_TEXT_LENGTH = 2000;

// Each also claims to be those after it.
const BROWSERS = {
  Edge: /Edg\w*\//,
  Opera: /OPR\//,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrom|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  Android: /Android/,
  iOS: /iPhone|iPad/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  macOS: /Mac OS/,
  Linux: /Linux/,
};

/** Reads a browser that is signing in from its request, and gives it its cookies. */
@Injectable()
export class Visitors {
  constructor(
    private readonly access: Access,
    private readonly site: Site,
  ) {}

  async of(request: FastifyRequest): Promise<Visitor> {
    const session = this.site.session(request);
    return {
      address: request.ip,
      browser: browserOf(request.headers['user-agent'] ?? ''),
      mark: this.site.cookie(request, MARK.name),
      actor: session ? await this.access.ofCookie(session) : undefined,
    };
  }

  /** Answers the end of the address at which the page must next be loaded. */
  admit(reply: FastifyReply, { session, mark }: Admission): string {
    if (mark) this.site.setCookie(reply, mark, MARK.lifeMs, MARK.name);
    return this.site.setSession(reply, session, SESSION_MS);
  }
}

function browserOf(userAgent: string): string {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (signs) => Object.entries(signs).find(([, sign]) => sign.test(userAgent))?.[0],
  );
  return `${browser ?? 'A browser'}${system ? ` on ${system}` : ''}`;
}

/** The named texts of a request's body. Anything that is missing, or is no text, is empty. */
export function textsIn<Name extends string>(body: unknown, ...names: Name[]): Record<Name, string> {
  const given = Object(body) as Record<string, unknown>;
  const texts = names.map((name) => [
    name,
    typeof given[name] === 'string' ? given[name].slice(0, MAX_TEXT_LENGTH) : '',
  ]);
  return Object.fromEntries(texts) as Record<Name, string>;
}
