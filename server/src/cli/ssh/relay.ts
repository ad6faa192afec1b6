import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { noop } from 'es-toolkit';
import { messageOf } from '../../protocol/text.js';
import { Failure, output } from '../output.js';
import type { Service } from './services.js';

const DIAL_MS = 10_000;

/** The near end of a forwarded port: a socket in a private folder, which leads to Postgres or Redis. */
export class Relay {
  readonly path: string;
  private readonly server: Server = createServer((worker) => void this.join(worker));
  private complaint?: string;

  constructor(
    readonly service: Service,
    folder: string,
  ) {
    this.path = join(folder, service.name);
  }

  /** A service that this machine cannot reach is refused before any other machine is troubled. */
  async open(): Promise<void> {
    (await this.dial()).destroy();
    await once(this.server.listen(this.path), 'listening');
  }

  close(): void {
    this.server.close();
  }

  private async join(worker: Socket): Promise<void> {
    worker.on('error', noop);
    try {
      const service = await this.dial();
      this.complaint = undefined;
      // Either end's client or server reports a broken connection.
      pipeline(worker, service, worker, noop);
    } catch (error) {
      worker.destroy();
      // The worker tries twice a second, and sees only a port that closes.
      if (this.complaint !== messageOf(error)) output.note((this.complaint = messageOf(error)));
    }
  }

  private async dial(): Promise<Socket> {
    const failed = new AbortController();
    const timer = setTimeout(() => failed.abort(), DIAL_MS);
    try {
      return await this.service.dial(failed.signal);
    } catch (error) {
      const cause = failed.signal.aborted ? 'It did not answer.' : messageOf(error) || (error as { code: string }).code;
      failed.abort();
      throw new Failure('unavailable', `Could not connect to ${this.service.name} from this machine: ${cause}`);
    } finally {
      clearTimeout(timer);
    }
  }
}
