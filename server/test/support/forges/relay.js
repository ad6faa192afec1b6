import { once } from 'node:events';
import { createServer, request } from 'node:http';

/** Stands between Sluice and a forge on loopback, for both its API and git, so that a test can act at an exact call. */
export class Relay {
  /** Each as `METHOD /path`. */
  calls = [];
  traps = [];

  static async to(forgeUrl) {
    const relay = new Relay();
    relay.server = createServer((incoming, outgoing) => relay.pass(forgeUrl, incoming, outgoing));
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    relay.url = `http://127.0.0.1:${relay.server.address().port}`;
    return relay;
  }

  /** Acts before the next such call is sent on. If that returns `{ status, headers }`, it is the answer instead. */
  before(pattern, act) {
    return this.trap('before', pattern, act);
  }

  /** Acts once the forge has carried out the next such call, and before Sluice hears of it. */
  after(pattern, act) {
    return this.trap('after', pattern, act);
  }

  count(pattern) {
    return this.calls.filter((call) => pattern.test(call)).length;
  }

  /** Waits until this many more such calls have come. */
  async sees(pattern, more) {
    for (const wanted = this.count(pattern) + more; this.count(pattern) < wanted;) await once(this.server, 'request');
  }

  close() {
    this.server.close();
    this.server.closeAllConnections();
  }

  trap(when, pattern, act = () => undefined) {
    return new Promise((sprung) => this.traps.push({ when, pattern, act, sprung }));
  }

  async spring(when, call) {
    const at = this.traps.findIndex((trap) => trap.when === when && trap.pattern.test(call));
    if (at < 0) return undefined;
    const [{ act, sprung }] = this.traps.splice(at, 1);
    const answer = await act();
    sprung();
    return answer;
  }

  async pass(forgeUrl, incoming, outgoing) {
    const { method, url, headers } = incoming;
    const call = `${method} ${url.split('?')[0]}`;
    this.calls.push(call);
    const own = await this.spring('before', call);
    if (own?.status) return outgoing.writeHead(own.status, own.headers).end();
    if (incoming.socket.destroyed) return undefined;

    const onward = request(forgeUrl + url, { method, headers }, async (answer) => {
      const body = Buffer.concat(await answer.toArray().catch(() => []));
      await this.spring('after', call);
      outgoing.writeHead(answer.statusCode, answer.headers).end(body);
    });
    return incoming.pipe(onward.on('error', () => outgoing.destroy()));
  }
}
