import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A `sluice up`, `serve` or `worker` that a test starts and stops. */
export class ServerProcess {
  /** What it has printed to standard error. */
  errors = '';

  /** Waits until it is ready, and returns its greeting. `name` is for the error if it never is. */
  async spawnReady(name, node, args, options) {
    this.process = spawn(node, args, options);
    this.process.stderr.setEncoding('utf8').on('data', (chunk) => this.keepErrors(chunk));
    this.exited = once(this.process, 'close');
    const failed = this.exited.then(() => ['{ "error": true }']);
    const [printed] = await Promise.race([once(this.process.stdout, 'data'), failed]);
    const greeting = JSON.parse(printed);
    if (greeting.error) throw new Error(`${name} did not start:\n${printed}\n${this.errors}`);
    return greeting;
  }

  keepErrors(errors) {
    this.errors += errors;
  }

  /** Returns its exit code. */
  async stop(signal = 'SIGTERM') {
    this.process?.kill(signal);
    return (await this.exited)?.[0];
  }
}
