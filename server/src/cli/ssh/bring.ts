import { readFileSync } from 'node:fs';
import { shipped } from '../../infra/config/paths.js';
import { isOlder, OLDEST_GIT, OLDEST_NODE } from '../../infra/config/versions.js';
import { shellWord } from '../../protocol/shell-word.js';
import { tail } from '../../protocol/text.js';
import { output } from '../output.js';
import type { Build } from './build.js';
import type { Order } from './far/install.js';
import { Refused, type Ssh } from './ssh.js';

const INSTALLER = readFileSync(shipped('server/dist/cli/ssh/far/install.js'), 'utf8');

const NODE_REMEDY =
  'A command over SSH reads no login profile, so if nvm or the like has one, name it with --node PATH.';

/** Makes sure that the host has Node, git and this build. Answers the build's folder there. */
export async function bring(build: Build, ssh: Ssh, node: string, signal: AbortSignal): Promise<string> {
  async function install(order: Order) {
    // The shell asks for the versions, since a Node that is too old cannot read the installer.
    const command = `${shellWord(node)} --version; git --version; ${shellWord(node)} --input-type=module -`;
    const { stdout, stderr } = await ssh.run(command, `const order = ${JSON.stringify(order)};\n${INSTALLER}`, signal);
    const lacks = [
      lack('Node', /^v(\d+\.\d+\.\d+)/m.exec(stdout)?.[1], OLDEST_NODE, NODE_REMEDY),
      lack('git', /^git version (\S+)/m.exec(stdout)?.[1], OLDEST_GIT),
    ].flat();
    if (lacks.length > 0) throw new Refused(lacks.map((one) => `${ssh.host} has ${one}`).join('\n'));
    return { folder: /^sluice-build (.+)$/m.exec(stdout)?.[1], stderr };
  }

  const { id } = build;
  const earlier = await install({ id });
  if (earlier.folder) return earlier.folder;

  const parcel = build.pack();
  output.note(`Bringing Sluice ${id} to ${ssh.host} (${(parcel.gzip.length / 1e6).toFixed(1)} MB).`);
  const { folder, stderr } = await install({ id, parcel });
  if (folder) return folder;
  throw new Refused(`Could not put Sluice on ${ssh.host}: ${tail(stderr.trim(), 500)}`);
}

function lack(program: string, version: string | undefined, oldest: string, remedy = ''): string[] {
  if (version && !isOlder(version, oldest)) return [];
  const has = version ? `${program} ${version}` : `no ${program} on its PATH`;
  return [`${has}. Install ${program} ${oldest} or newer there. ${remedy}`.trim()];
}
