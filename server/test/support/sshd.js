import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import getPort from 'get-port';

/**
 * A real sshd on loopback, and a client's config for it. Neither reads ~/.ssh. A login gets `home` as its HOME, and
 * finds the programs in `bin` first.
 */
export class TestSshd {
  constructor(folder) {
    this.folder = folder;
    [this.home, this.bin, this.config] = ['far $(id) home', 'bin', 'config'].map((name) => join(folder, name));
  }

  /**
   * The config's hosts: `far` lets us in, `stranger` has an unknown host key and `impostor` a changed one, `locked`
   * wants a password, and `walled` forwards no ports.
   */
  async start() {
    const at = (name) => join(this.folder, name);
    for (const folder of [this.home, this.bin]) mkdirSync(folder, { recursive: true });
    // Under root, sshd wants the empty folder that its service would have made.
    if (process.getuid() === 0 && process.platform === 'linux') mkdirSync('/run/sshd', { recursive: true });
    const [host, user, walled] = ['host', 'user', 'walled', 'unlisted'].map((name) => {
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', at(name)]);
      return readFileSync(at(`${name}.pub`), 'utf8').trim();
    });
    const port = await getPort();
    const hosts = { far: 'user', stranger: 'user', impostor: 'user', locked: 'unlisted', walled: 'walled' };
    const files = {
      authorized_keys: [user, `no-port-forwarding ${walled}`],
      known_hosts: [`far,locked,walled ${host}`, `impostor ${user}`],
      sshd_config: [
        ...[`ListenAddress 127.0.0.1:${port}`, `HostKey ${at('host')}`, `AuthorizedKeysFile ${at('authorized_keys')}`],
        ...['PidFile none', 'StrictModes no', 'UsePAM no', 'PermitUserRC no', 'PasswordAuthentication yes'],
        ...['AcceptEnv *', `SetEnv "HOME=${this.home}" "PATH=${this.bin}:${process.env.PATH}"`],
      ],
      config: [
        ...Object.entries(hosts).flatMap(([name, key]) => [
          `Host ${name}`,
          `HostKeyAlias ${name}`,
          `IdentityFile ${at(key)}`,
        ]),
        ...[
          'Host *',
          'HostName 127.0.0.1',
          `Port ${port}`,
          `User ${userInfo().username}`,
          'KexAlgorithms curve25519-sha256',
        ],
        ...['IdentitiesOnly yes', 'IdentityAgent none', `UserKnownHostsFile ${at('known_hosts')}`],
        // As lax as a user's own may be.
        ...['GlobalKnownHostsFile none', 'StrictHostKeyChecking no', 'SendEnv SLUICE_*', 'LogLevel QUIET'],
      ],
    };
    for (const [name, lines] of Object.entries(files)) writeFileSync(at(name), `${lines.join('\n')}\n`);

    this.process = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', at('sshd_config')], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.exited = once(this.process, 'exit');
    const said = [];
    for await (const line of createInterface(this.process.stderr)) {
      if (said.push(line) && !line.startsWith('Server listening')) continue;
      this.process.stderr.resume();
      return this;
    }
    throw new Error(`sshd did not start:\n${said.join('\n')}`);
  }

  async stop() {
    this.process?.kill();
    await this.exited;
  }
}
