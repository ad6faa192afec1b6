import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { uniq } from 'es-toolkit';
import picomatch from 'picomatch';
import SSHConfig, { LineType } from 'ssh-config';
import { messageOf } from '../../protocol/text.js';
import { Failure } from '../output.js';
import { isHostName } from './ssh.js';

/** ssh finds it by the user's passwd entry, whatever HOME says. */
export const usersSshConfig = () => join(userInfo().homedir, '.ssh/config');

/** The hosts that an SSH config and the files that it includes name, in order. */
export function hostsIn(config: string, home = homedir()): string[] {
  const seen = new Set<string>();

  function read(file: string): string[] {
    if (!look(file)?.isFile() || seen.has(realpathSync(file))) return [];
    seen.add(realpathSync(file));
    return readFileSync(file, 'utf8')
      .split(/\r?\n/)
      .flatMap((line, index) => {
        const keyword = /^\s*(host|include)[\s=]+[^\s=]/i.exec(line)?.[1]?.toLowerCase();
        if (!keyword) return [];
        const values = valuesOf(line, `${file}:${index + 1}`);
        if (keyword === 'host') return values.filter(isHostName);
        return values.flatMap((path) => matching(resolve(home, '.ssh', path.replace(/^~\//, '../')))).flatMap(read);
      });
  }
  return uniq(read(config));
}

function valuesOf(line: string, place: string): string[] {
  try {
    const [entry] = SSHConfig.parse(line.trim());
    if (entry?.type !== LineType.DIRECTIVE) return [];
    return typeof entry.value === 'string' ? [entry.value] : entry.value.map(({ val }) => val);
  } catch (error) {
    throw new Failure('invalid', `Cannot read ${place}: ${messageOf(error)}`);
  }
}

const look = (path: string) => statSync(path, { throwIfNoEntry: false });

function matching(pattern: string): string[] {
  const within = (folder: string, part: string) => {
    if (!look(folder)?.isDirectory()) return [];
    const isMatch = picomatch(part, { nobrace: true, noextglob: true, nonegate: true });
    const names = /[*?[]/.test(part) ? readdirSync(folder).filter((name) => isMatch(name)) : [part];
    return names.sort().map((name) => join(folder, name));
  };
  const parts = pattern.split('/').filter(Boolean);
  return parts.reduce((folders, part) => folders.flatMap((folder) => within(folder, part)), ['/']);
}
