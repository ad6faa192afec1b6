import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import getPort from 'get-port';
import { Redis } from 'ioredis';

/** A real Redis on loopback, with a password. It saves nothing, so a restart empties it. */
export class TestRedis {
  password = randomBytes(12).toString('hex');

  async start() {
    this.port ??= await getPort();
    this.url = `redis://:${this.password}@127.0.0.1:${this.port}`;
    const settings = { port: this.port, bind: '127.0.0.1', requirepass: this.password, save: '' };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    this.process = spawn('redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
    this.exited = once(this.process, 'close');
    for await (const line of createInterface(this.process.stdout)) {
      if (!line.includes('Ready to accept connections')) continue;
      this.process.stdout.resume();
      return this;
    }
    throw new Error('Redis did not start');
  }

  async command(...words) {
    const client = new Redis(this.url);
    return client.call(...words).finally(() => client.disconnect());
  }

  async stop() {
    this.process?.kill('SIGKILL');
    await this.exited;
  }
}
