import { fork } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { must } from './board.js';

/**
 * Scripted agents that share one process, since hundreds of Nodes would need a larger machine than all the rest. What a
 * worker starts for a run is a shell that passes the bytes on.
 */
export class Troupe {
  /** Adds it as the agent `troupe`. */
  static async start(sluice, script) {
    const path = join(sluice.folder, 'troupe.yaml');
    writeFileSync(path, JSON.stringify(script));
    const troupe = new Troupe();
    troupe.process = fork(fileURLToPath(new URL('troupe-stage.js', import.meta.url)), [path], {
      env: sluice.env,
      execArgv: [],
    });
    const [port] = await once(troupe.process, 'message');

    const operation = `mutation ($args: [String!]) {
      addAgent(id: "troupe", command: "bash", args: $args) { ... on Agent { id } ... on Refusal { code message } } }`;
    const relay = `exec 3<>/dev/tcp/127.0.0.1/${port}; cat <&3 & cat >&3; kill $!`;
    await must(sluice.owner.request(operation, { args: ['-c', relay] }));
    return troupe;
  }

  stop() {
    this.process.kill();
  }
}
