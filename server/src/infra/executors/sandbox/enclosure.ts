import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { noop } from 'es-toolkit';
import which from 'which';
import { faultLog } from '../../fault-log.js';
import type { Launch } from '../contained-process.js';
import { IN_FOREGROUND } from '../foreground.js';
import { childOf } from '../tagged-processes.js';
import { bubblewrapOptions } from './bubblewrap.js';
import { look, rulesFor } from './paths.js';
import type { Rule } from './rules.js';
import { seatbeltProfile } from './seatbelt.js';

/** The sandbox itself failed, so the command never ran. */
export class SandboxFault extends Error {
  constructor(readonly reason: string) {
    super(`the sandbox does not start on this machine (${reason})`);
  }
}

/** A command inside a sandbox, and what to do once it is gone. */
export interface Enclosure {
  launch: Launch;
  release: () => void;
}

export const enclose = process.platform === 'darwin' ? inSeatbelt : inBubblewrap;

let bwrap: string | null = null;

function inBubblewrap({ command, args, cwd, env, isInTerminal }: Launch, rules: readonly Rule[]): Enclosure {
  if (!bwrap || !look(bwrap)) bwrap = which.sync('bwrap', { nothrow: true });
  if (!bwrap) throw new SandboxFault('bubblewrap is not installed: there is no bwrap on PATH');
  const first = isInTerminal ? ['bash', '--norc', '-c', IN_FOREGROUND, 'bash'] : [];
  const launch = {
    command: bwrap,
    args: [...bubblewrapOptions(rules, cwd, isInTerminal), '--', ...first, command, ...args],
    cwd: '/',
    env: { ...env, TMPDIR: '/tmp' },
    // SIGTERM would kill bwrap, and all inside with it. Its child leads the command's process group.
    sandbox: { groupOf: childOf },
  };
  return { launch, release: noop };
}

function inSeatbelt({ command, args, cwd, env }: Launch, rules: readonly Rule[]): Enclosure {
  const temporary = mkdtempSync(join(tmpdir(), 'sluice-'));
  const launch = {
    command: '/usr/bin/sandbox-exec',
    args: ['-p', seatbeltProfile([...rules, ...rulesFor('write', [temporary])]), command, ...args],
    cwd,
    env: { ...env, TMPDIR: temporary },
    sandbox: { groupOf: (pid: number) => pid },
  };
  return { launch, release: () => void rm(temporary, { recursive: true, force: true }).catch(faultLog('sandbox')) };
}
