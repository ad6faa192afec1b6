import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import getPort from 'get-port';
import { ROOT, scratchFolder } from '../../../server/test/support/scratch.js';

const HOST = 'sluice.test';

/** Stands between nginx and Sluice, where it can lose connections as a network does. */
class Line {
  target = 0;
  isDown = false;
  private readonly sockets = new Set<Socket>();
  readonly server = createServer((near) => {
    if (this.isDown) return void near.destroy();
    const far = connect(this.target, '127.0.0.1');
    for (const socket of [near, far]) {
      this.sockets.add(socket);
      socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
    }
    near.pipe(far).pipe(near);
  });

  /** Ends every connection, and takes no new one while `isDown`. */
  cut() {
    this.isDown = true;
    for (const socket of this.sockets) socket.destroy();
  }

  /** Nothing more passes on the open connections, and neither end is told. */
  silence() {
    for (const socket of this.sockets) socket.unpipe().resume();
  }
}

/** Debian's nginx for the file, with a throwaway certificate and the configuration that docs/reference/running.md shows. */
export class Proxy {
  readonly url = `https://${HOST}`;
  readonly line = new Line();
  private port = 0;
  private nginx?: ChildProcess;

  constructor() {
    let folder: string;
    beforeAll(async () => {
      folder = scratchFolder();
      await once(this.line.server.listen(0, '127.0.0.1'), 'listening');
      this.port = await getPort();
      await this.start(folder);
    });
    afterAll(async () => {
      if (this.nginx?.kill()) await once(this.nginx, 'close');
      this.line.cut();
      this.line.server.close();
      rmSync(folder, { recursive: true });
    });
  }

  readonly browserArgs = () => [
    `--host-resolver-rules=MAP ${HOST} 127.0.0.1:${this.port}`,
    '--ignore-certificate-errors',
    '--no-proxy-server',
  ];

  private async start(folder: string) {
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${HOST} -keyout key.pem -out cert.pem`;
    execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'pipe' });

    const documented = /```nginx\n(.*?)```/s
      .exec(readFileSync(join(ROOT, 'docs/reference/running.md'), 'utf8'))![1]!
      .replace('sluice.example.com', HOST)
      .replace('listen 443', `listen 127.0.0.1:${this.port}`)
      .replace(':7420', `:${(this.line.server.address() as AddressInfo).port}`)
      .replaceAll('/etc/ssl/sluice', folder);
    const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
    const main = 'daemon off; master_process off; pid pid; error_log stderr notice; events {}';
    writeFileSync(join(folder, 'nginx.conf'), `${main} http { access_log off; ${scratch.join(' ')} ${documented} }`);

    const nginx = (this.nginx = spawn('/usr/sbin/nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']));
    let log = '';
    await new Promise<void>((resolve, reject) => {
      nginx.on('error', reject).on('close', () => reject(new Error(log)));
      // It names its event method once its port is open.
      nginx.stderr.on('data', (chunk) => (log += String(chunk)).includes('event method') && resolve());
    });
  }
}
