import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { scratchFolder } from '../scratch.js';

/** Gitea refuses to run as root. */
const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534, username: 'nobody' } : userInfo();

/** Its group is killed when its input closes, so it does not outlive the test, however that ends. */
const TIED_TO_INPUT = 'exec 3<&0; (read -r line <&3; kill -9 0) & exec gitea --config app.ini web';

/** A page is much shorter than Sluice asks for, as an operator may set it, so that short lists have several. */
export const PAGE = 3;

const settingsFor = (folder, port) => `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$16
[api]
MAX_RESPONSE_ITEMS = ${PAGE}
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[oauth2]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Warn
`;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The `gitea` on PATH, as a process on loopback with an empty database. */
export class GiteaServer {
  log = '';

  async start() {
    const [folder, port] = [scratchFolder(), await freePort()];
    writeFileSync(join(folder, 'app.ini'), settingsFor(folder, port));
    for (const path of [folder, join(folder, 'app.ini')]) chownSync(path, USER.uid, USER.gid);
    const env = { PATH: process.env.PATH, HOME: folder, USER: USER.username, TMPDIR: folder };
    Object.assign(this, { folder, url: `http://127.0.0.1:${port}` });
    this.options = { cwd: folder, env, uid: USER.uid, gid: USER.gid };
    this.process = spawn('sh', ['-c', TIED_TO_INPUT], { ...this.options, detached: true });
    for (const stream of [this.process.stdout, this.process.stderr]) stream.on('data', (text) => (this.log += text));
    this.closed = once(this.process, 'close');

    while (!(await fetch(`${this.url}/api/v1/version`).catch(() => null))?.ok) {
      if (this.process.exitCode !== null) {
        await this.stop();
        throw new Error(`Gitea did not start. It must be on PATH, where ${USER.username} can run it.\n${this.log}`);
      }
      await delay(25);
    }
  }

  async command(...args) {
    return (await promisify(execFile)('gitea', ['--config', 'app.ini', ...args], this.options)).stdout;
  }

  async stop() {
    this.process.stdin.destroy();
    await this.closed;
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
