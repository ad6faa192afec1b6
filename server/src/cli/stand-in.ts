import { createServer } from 'node:http';
import { faultLog } from '../infra/fault-log.js';

const MESSAGE = 'Sluice has lost its database, and is waiting for it. Try again shortly.';
const ANSWER = JSON.stringify({
  status: 'unavailable',
  errors: [{ message: MESSAGE, extensions: { code: 'unavailable' } }],
});

/** Keeps the server's port while it has no database, and tells every caller why. */
export class StandIn {
  private readonly server = createServer((_, response) => {
    response
      .writeHead(503, { 'content-type': 'application/json', 'retry-after': '1', connection: 'close' })
      .end(ANSWER);
  }).on('error', faultLog('server'));

  take(port: number, host: string): void {
    if (!this.server.listening) this.server.listen(port, host);
  }

  leave(): void {
    this.server.close().closeAllConnections();
  }
}
