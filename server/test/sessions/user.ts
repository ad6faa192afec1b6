import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { discover } from '../../src/infra/sessions/discovery.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true })));

/** Someone with these files in their HOME, and a data folder beside it. */
export function userWith(...files: Record<string, string>[]) {
  const folder = scratchFolder();
  folders.push(folder);
  const [home, data] = [join(folder, 'user'), join(folder, 'data')];
  mkdirSync(home);
  const write = (more: Record<string, string | null>) => writeFiles(home, more);
  files.forEach(write);
  const look = (env = {}) => discover(data, { HOME: home, PATH: join(home, 'bin'), ...env });
  return {
    ...{ home, data, write, look },
    at: (path: string) => join(home, path),
    declare: (yaml: string) => writeFiles(data, { 'sessions/tools.yaml': yaml }),
    titles: async (env = {}) => (await look(env)).sessions.map(({ title }) => title).sort(),
    tool: async (id: string) => (await look()).tools.find((tool) => tool.id === id),
  };
}
