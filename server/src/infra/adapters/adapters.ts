import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import which from 'which';
import { pinOf, type Agent } from '../../protocol/agent.js';
import { isBuiltIn, namesModel } from '../../protocol/own-agent.js';
import { BUILT_IN_AGENT } from '../config/paths.js';

/** Whether an agent's command is on this machine. */
export interface Presence {
  /** Where it is, or null. */
  path: string | null;
  /** Known only for one that Sluice installed. */
  version: string | null;
  /** What a person should do, if it is missing or is not the pinned version. */
  advice: string | null;
}

/** The agents' packages that Sluice has installed in its data folder. They come before any on PATH. */
export class Adapters {
  constructor(private readonly home: string) {}

  folderOf({ id }: Agent): string {
    return join(this.home, 'agents', id);
  }

  /** The agent as it is to be started. It runs on the Node that installed it, which may be newer than the server's. */
  located(agent: Agent): Agent {
    if (isBuiltIn(agent)) return { ...agent, command: process.execPath, args: [BUILT_IN_AGENT, ...(agent.args ?? [])] };
    const program = this.installed(agent)?.path;
    if (!program) return agent;
    const node = join(this.folderOf(agent), 'node');
    if (!agent.node || !existsSync(node)) return { ...agent, command: program };
    return { ...agent, command: realpathSync(node), args: [program, ...(agent.args ?? [])] };
  }

  presenceOf(agent: Agent): Presence {
    const own = this.installed(agent);
    if (own) {
      const pinned = pinOf(agent)?.version;
      const advice = `Sluice pins ${pinned}. Install that with: sluice agent install ${agent.id}`;
      return { ...own, advice: own.version === pinned ? null : advice };
    }
    const builtIn = namesModel(agent) ? BUILT_IN_AGENT : null;
    const path = isBuiltIn(agent) ? builtIn : which.sync(agent.command, { nothrow: true, path: agent.variables?.PATH });
    return { path, version: null, advice: path ? null : installAdvice(agent) };
  }

  private installed(agent: Agent): { path: string; version: string } | undefined {
    const pin = pinOf(agent);
    if (!pin) return undefined;
    const modules = join(this.folderOf(agent), 'node_modules');
    const [path, manifest] = [join(modules, '.bin', basename(agent.command)), join(modules, pin.name, 'package.json')];
    if (!existsSync(path) || !existsSync(manifest)) return undefined;
    return { path, version: (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version };
  }
}

export function installAdvice(agent: Agent): string {
  if (!agent.package) return agent.install ?? 'Install it, or give its full path with: sluice agent add';
  const how = `Install it with: sluice agent install ${agent.id}`;
  const hasCli = agent.cli !== undefined && which.sync(agent.cli, { nothrow: true }) !== null;
  return hasCli ? `${agent.cli} is here, but not its ACP adapter. ${how}` : how;
}
