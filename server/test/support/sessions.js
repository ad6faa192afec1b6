import { must } from './board.js';

/** A machine that reports sessions with this secret: a token, or a session key. */
export class Reporter {
  constructor(url, secret) {
    Object.assign(this, { url, secret });
  }

  /** With a new key of this client's. */
  static async of(client, machine = 'laptop') {
    const create = `mutation ($machine: String!) { createSessionKey(machine: $machine) {
      ... on NewSessionKey { id secret } ... on Refusal { code message } } }`;
    const { id, secret } = await must(client.request(create, { machine }));
    return Object.assign(new Reporter(client.url, secret), { keyId: id });
  }

  async post(path, body) {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${this.secret}` };
    const response = await fetch(this.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  }

  event(session_id, hook_event_name, more) {
    return this.post('/api/event', { session_id, hook_event_name, ...more });
  }

  upload(sessions, machine = 'laptop') {
    const blank = { agent: 'claude', cwd: '/src/shop', title: '', firstPrompt: '', startedAt: 0, updatedAt: 0 };
    return this.post('/api/sessions', { machine, sessions: sessions.map((one) => ({ ...blank, ...one })) });
  }
}

const SESSION = 'key agent id cwd title firstPrompt branch state detail isMine owner sharedWith isLocal resumeCommand';

export async function sessionsOf(client, filter = {}) {
  const query = `query ($filter: SessionFilter) { agentSessions(filter: $filter) { sessions { ${SESSION} } } }`;
  return (await must(client.request(query, { filter }))).sessions;
}
