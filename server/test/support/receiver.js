import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A webhook's other end, on loopback. */
export class Receiver extends EventEmitter {
  requests = [];
  /** Replace it to answer otherwise, or not at all. */
  answer = (response) => response.end('ok');

  static async start(answer) {
    const receiver = Object.assign(new Receiver(), answer && { answer });
    receiver.server = createServer(async (request, response) => {
      const body = await text(request);
      const { url, headers } = request;
      receiver.requests.push({ url, headers, body, id: headers['webhook-id'], json: JSON.parse(body), at: Date.now() });
      receiver.answer(response, request);
      receiver.emit('request');
    }).unref();
    await once(receiver.server.listen(0, '127.0.0.1'), 'listening');
    receiver.port = receiver.server.address().port;
    receiver.url = `http://127.0.0.1:${receiver.port}`;
    return receiver;
  }

  /** The request with this number, from 1, once it has come. */
  async request(number) {
    while (this.requests.length < number) await once(this, 'request');
    return this.requests[number - 1];
  }

  async event(type) {
    const find = () => this.requests.find(({ json }) => json.type === type);
    while (!find()) await once(this, 'request');
    return find();
  }
}

export const answering = (status, body, headers) => (response) => response.writeHead(status, headers).end(body);
