import { createServer } from 'node:http';
import type { Outage } from '../infra/outage.js';
import { DiskFull } from '../infra/disk-room.js';
import { faultLog } from '../infra/fault-log.js';

const NO_DATABASE = 'Sluice has lost its database, and is waiting for it. Try again shortly.';
export const WAITS_FOR_ROOM = 'Work has stopped, and goes on by itself once there is room.';

/** Keeps the server's port during an outage, and tells every caller why. It is alive: a restart would not help. */
export class StandIn {
  private message = NO_DATABASE;
  private readonly server = createServer(({ url = '', headers }, response) => {
    const { message } = this;
    const answer = (status: number, type: string, body: string) =>
      response.writeHead(status, { 'content-type': type, 'retry-after': '1', connection: 'close' }).end(body);
    const errors = [{ message, extensions: { code: 'unavailable' } }];
    if (/^\/livez(\?|$)/.test(url)) {
      answer(200, 'application/json', JSON.stringify({ status: 'alive' }));
    } else if (headers.accept?.includes('text/html')) {
      response.setHeader('refresh', '5');
      answer(503, 'text/plain; charset=utf-8', message);
    } else {
      answer(503, 'application/json', JSON.stringify({ status: 'unavailable', errors }));
    }
  }).on('error', faultLog('server'));
  private isTaken = false;

  take(port: number, host: string, outage: Outage): void {
    this.message = outage instanceof DiskFull ? `${outage.message} ${WAITS_FOR_ROOM}` : NO_DATABASE;
    if (!this.isTaken) this.server.listen(port, host);
    this.isTaken = true;
  }

  leave(): void {
    this.isTaken = false;
    this.server.close().closeAllConnections();
  }
}
