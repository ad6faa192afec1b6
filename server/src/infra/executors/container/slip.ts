import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { shellLine } from '../../../protocol/shell-word.js';
import { IN_FOREGROUND } from '../foreground.js';

export const SLIP_INSIDE = '/.sluice';

/**
 * A container's first process. It takes the variables from the slip, and writes over them how the command fares: an
 * engine that fails exits as a failing command does, and forgets a lack of memory as it removes the container.
 * With job control, the command keeps its input and its signals. The files are those of cgroups 2 and 1.
 */
export const ENTRY = `. ${SLIP_INSIDE} || exit
report() { echo "$1" >${SLIP_INSIDE}; }
counts() { local text; read -rd '' text 2>/dev/null <"/sys/fs/cgroup/$2"; [[ $text =~ $1\\ [1-9] ]]; }
type -P git >/dev/null || { report no-git; exit 1; }
type -P "$1" >/dev/null || { report no-command; exit 1; }
report running || exit
if [[ -t 0 ]]; then ${IN_FOREGROUND}
else set -m; "$@" & set +m
trap 'kill -- -$!; wait $!' TERM
wait $! 2>/dev/null; fi; set -- $?
if (($1 == 0)); then report passed
elif counts oom_kill memory.events || counts oom_kill memory/memory.oom_control; then report no-memory
elif counts max pids.events || counts max pids/pids.events; then report no-processes
else report failed; fi
exit $1`;

const REPORTS = ['no-git', 'no-command', 'running', 'passed', 'failed', 'no-memory', 'no-processes'] as const;

export type Report = (typeof REPORTS)[number];

/**
 * One small file that a container and Sluice both write. Variables go in by it, so that no list of processes shows
 * them and the engine does not store them. The command can write to it too, which at most makes its failure a fault.
 */
export class Slip {
  private readonly descriptor: number;

  constructor(path: string, env: NodeJS.ProcessEnv) {
    const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
    this.descriptor = openSync(path, 'wx+', 0o600);
    writeFileSync(this.descriptor, `export ${shellLine(variables)} >/dev/null\n`);
  }

  /** Undefined until the container has started. */
  read(): Report | undefined {
    const start = Buffer.alloc(16);
    const text = start.toString('latin1', 0, readSync(this.descriptor, start, { position: 0 }));
    return REPORTS.find((report) => text === `${report}\n`);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
