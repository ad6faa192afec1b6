import { randomUUID } from 'node:crypto';
import { messageOf } from '../../../protocol/text.js';
import { dataFolder } from '../../config/paths.js';
import { Executor } from '../executor.js';
import { SandboxFault } from './enclosure.js';
import { Sandbox } from './sandbox.js';

export type SandboxProbe = { works: true; name: string } | { works: false; cause: string; remedy: string };

/** Really starts a sandbox, since an installed one may be forbidden to run. It needs no server. */
export async function probeSandbox(home = dataFolder()): Promise<SandboxProbe> {
  const sandbox = new Sandbox(home, []);
  const executor = new Executor(randomUUID, (launch) => sandbox.around(launch, { writable: [], for: 'check' }, {}));
  try {
    await executor.read({ command: 'git', args: ['--version'], cwd: '/', env: {} });
    return { works: true, name: process.platform === 'darwin' ? 'Seatbelt' : 'bubblewrap' };
  } catch (error) {
    const cause = error instanceof SandboxFault ? error.reason : messageOf(error);
    return { works: false, cause, remedy: remedyFor(cause) };
  }
}

function remedyFor(cause: string): string {
  if (process.platform === 'darwin') return 'Start Sluice outside any other sandbox, since Seatbelt does not nest';
  if (cause.includes('not installed')) return 'Install bubblewrap (apt install bubblewrap, or dnf install bubblewrap)';
  return 'Let bubblewrap make user namespaces, which a sysctl, AppArmor or a container can forbid (see docs/reference/sandbox.md)';
}
