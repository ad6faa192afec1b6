import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

/**
 * Scripted agents that share one process, since starting a Node costs more than all the rest of a run. What Sluice starts
 * for a run is a shell that passes the bytes on. The agent's commands get that shell's environment, and so its tag, but
 * they are not its children and no sandbox holds them. It lasts until this process ends.
 */
export async function startTroupe() {
  const stage = fork(fileURLToPath(new URL('troupe-stage.js', import.meta.url)), { env: {}, execArgv: [] });
  const [port] = await once(stage, 'message');
  stage.unref();
  stage.channel.unref();
  process.env.SLUICE_TEST_TROUPE = port;
  return stage;
}

/** How to start a member of the troupe that follows the script at this path. */
export function troupeMember(port, script) {
  const relay = `exec 3<>/dev/tcp/127.0.0.1/${port}; SCRIPT=$0 env -0 >&3; printf '\\0' >&3; cat <&3 & cat >&3; kill $!`;
  return { command: 'bash', args: ['--norc', '-c', relay, script] };
}
