import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import type { Scan } from './scan.js';
import type { Reading } from './reading.js';

/** An agent's CLI: where it keeps its sessions, and how one is resumed. */
export interface Tool {
  id: string;
  name: string;
  command: string | undefined;
  /** Arguments, in which `{id}` stands for the session's. */
  resume: readonly string[] | undefined;
  /** What the YAML says of a tool that is not built in. */
  declaration?: { detect?: { dirs?: readonly string[] } };
  sessionsIn(scan: Scan): Promise<Reading[]>;
}

/** The first of these that is an absolute path, once a leading `~` or `$NAME` is filled in. */
export function firstPlace(env: NodeJS.ProcessEnv, ...paths: string[]): string | undefined {
  return paths
    .map((path) => {
      const [start = '', name] = /^(?:~|\$(\w+))(?=\/|$)/.exec(path) ?? [];
      if (!start) return path;
      const folder = name ? env[name] : env.HOME || homedir();
      return folder ? folder + path.slice(start.length) : '';
    })
    .find((path) => isAbsolute(path));
}
