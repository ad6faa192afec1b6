import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { createServer } from 'node:http';
import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import * as acp from '@agentclientprotocol/sdk';
import { LLMock } from '@copilotkit/aimock';
import { scratchFolder, writeFiles } from './scratch.js';
import { CLI } from './sluice.js';

/** In a scripted call's arguments, it loses a quote on the wire. */
export const UNCLOSED = 'UNCLOSED';

/** A reply that calls tools, each given as `[name, input]`. */
export const calling = (...calls) => ({
  toolCalls: calls.map(([name, input]) => ({ name, arguments: JSON.stringify(input) })),
});

/** A model on loopback that gives set replies, in any wire format, and keeps each request as it came. */
export class Replies {
  /** Each is `{ url, headers, body, bytes }`, with `messages` in one form for all formats. */
  requests = [];
  replies = [];
  mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 200 });
  server = createServer((request, response) => void this.relay(request, response));

  async start() {
    this.mock.addFixture({ match: {}, response: (request) => this.answer(request) });
    this.mockUrl = await this.mock.start();
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.server.address().port}`;
  }

  async stop() {
    this.server.closeAllConnections();
    this.server.close();
    await this.mock.stop();
  }

  /**
   * A reply is aimock's, a function that makes one, or `{ raw(response) }`. With `endsAfter`, the first event that holds
   * that text is its last. After the last reply, the model says "Over."
   */
  give(...replies) {
    Object.assign(this, { replies, requests: [] });
  }

  /** What the model was last told of its calls. */
  get results() {
    return this.requests.at(-1).messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
  }

  answer(request) {
    this.requests.at(-1).messages = request.messages;
    const reply = this.replies.shift() ?? { content: 'Over.' };
    return typeof reply === 'function' ? reply(request) : reply;
  }

  async relay(request, response) {
    const [{ url, headers }, body] = [request, await text(request)];
    this.requests.push({ url, headers, body: JSON.parse(body), bytes: body.length });
    if (this.replies[0]?.raw) return this.replies.shift().raw(response);
    const { endsAfter } = this.replies[0] ?? {};
    const answer = await fetch(this.mockUrl + url, { method: 'POST', body });
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') });
    const whole = (await answer.text()).replaceAll(`${UNCLOSED}\\"`, '');
    response.end(endsAfter ? whole.slice(0, whole.indexOf('\n\n', whole.indexOf(endsAfter)) + 2) : whole);
  }
}

export const refusing = (status, message, headers) => ({
  raw: (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ type: 'error', error: { type: 'error', message } })),
});

const { initialize, session } = acp.methods.agent;

/** An editor that has started `sluice acp`. It allows what `decide` does. */
export class Editor {
  updates = [];
  asked = [];
  decide = () => true;

  static async start(flags, env = {}, node = process.execPath) {
    const editor = new Editor();
    editor.home = env.HOME ?? scratchFolder();
    const child = spawn(node, [CLI, 'acp', ...flags], {
      env: { PATH: process.env.PATH, HOME: editor.home, ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const { agent } = acp
      .client({ name: 'editor' })
      .onNotification(acp.methods.client.session.update, ({ params }) => void editor.updates.push(params.update))
      .onRequest(acp.methods.client.session.requestPermission, async ({ params: { toolCall } }) => {
        editor.asked.push(toolCall);
        return { outcome: { outcome: 'selected', optionId: (await editor.decide(toolCall)) ? 'once' : 'no' } };
      })
      .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
    await agent.request(initialize, { protocolVersion: acp.PROTOCOL_VERSION });
    return Object.assign(editor, { agent, child, exited: once(child, 'exit') });
  }

  /** A new session, in a new folder with these files, or in `below` it. */
  async open(files = {}, { mcpServers = [], below = '' } = {}) {
    const root = realpathSync(scratchFolder());
    writeFiles(root, files);
    Object.assign(this, { root, cwd: root + below, updates: [], asked: [], decide: () => true });
    ({ sessionId: this.sessionId } = await this.agent.request(session.new, { cwd: this.cwd, mcpServers }));
  }

  ask(method, params) {
    return this.agent.request(session[method], { sessionId: this.sessionId, ...params });
  }

  prompt(words = 'Go.', ...more) {
    return this.ask('prompt', { prompt: [{ type: 'text', text: words }, ...more] });
  }

  cancel() {
    return this.agent.notify(session.cancel, { sessionId: this.sessionId });
  }

  heard(kind) {
    return this.updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  }

  get said() {
    return this.heard('agent_message_chunk').reduce((all, { content }) => all + content.text, '');
  }

  stop() {
    this.child.stdin.end();
    return this.exited;
  }
}
