import { omit } from 'es-toolkit';
import { createClient } from 'graphql-ws';
import WebSocket from 'ws';
import { GraphqlClient } from './clients.js';

export const PASSWORD = 'a long enough password';

const INVITE = `mutation ($email: String!, $role: String!, $board: String) {
  invite(email: $email, role: $role, boardId: $board) { ... on NewInvitation { id url } ... on Refusal { code message } } }`;

/** The secret in an invitation's or a reset's link. */
export const codeOf = ({ url }) => new URL(url).hash.slice(1);

export const invite = (admin, email, role, board) => admin.request(INVITE, { email, role, board });

/** A browser without the browser: it keeps cookies, whatever their path, and has all of a GraphqlClient's methods. */
export class CookieClient extends GraphqlClient {
  cookies = new Map();

  constructor(url, headers = {}) {
    super(url);
    this.extraHeaders = headers;
  }

  get headers() {
    return { ...this.extraHeaders, cookie: [...this.cookies].map((pair) => pair.join('=')).join('; ') };
  }

  /** Posts to a route under /auth. A refusal comes back as `{ error: { status, message } }`. */
  async auth(path, body = {}) {
    const headers = { 'content-type': 'application/json', ...this.headers };
    const response = await fetch(`${this.url}/auth/${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    for (const line of response.headers.getSetCookie()) this.cookies.set(...line.split(';')[0].split('='));
    const answer = await response.json();
    return response.ok
      ? omit(answer, ['fragment'])
      : { error: { status: response.status, message: answer.errors[0].message } };
  }

  /** A GraphQL subscription, as an async iterator. */
  subscribe(query, variables) {
    const { headers } = this;
    class WithCookie extends WebSocket {
      constructor(address, protocols) {
        super(address, protocols, { headers });
      }
    }
    const url = `${this.url.replace('http', 'ws')}/graphql`;
    return createClient({ url, webSocketImpl: WithCookie, retryAttempts: 0 }).iterate({ query, variables });
  }

  /** Signs a Playwright page in with this client's session. */
  lendTo(page) {
    return page.context().addCookies([...this.cookies].map(([name, value]) => ({ name, value, url: this.url })));
  }
}

/**
 * A new account, signed in, with its `id`, `name` and `email`. `roles` maps board keys to roles, or is 'admin' for an
 * admin of the whole server.
 */
export async function account(sluice, name, roles, email = `${encodeURIComponent(name).toLowerCase()}@example.com`) {
  const client = new CookieClient(sluice.url);
  for (const [board, role] of roles === 'admin' ? [[null, 'admin']] : Object.entries(roles)) {
    const code = codeOf(await invite(sluice.owner, email, role, board));
    const { error } = await client.auth('invitation/accept', { code, name, password: PASSWORD });
    if (error) throw new Error(error.message);
  }
  return Object.assign(client, { email }, await client.request('{ me { id name } }'));
}
