import type { Listed } from './sessions.operations';

export const titleOf = ({ title }: Pick<Listed, 'title'>) => title || 'No prompt yet';

/** The last name in a folder's path, from any system. */
export const projectOf = (cwd: string) => cwd.split(/[/\\]/).findLast(Boolean) ?? cwd;

const UNITS = Object.entries({ y: 365 * 86_400_000, d: 86_400_000, h: 3_600_000, min: 60_000 });

export function ageOf(at: string): string {
  const ms = Date.now() - Date.parse(at);
  const unit = UNITS.find(([, length]) => ms >= length);
  return unit ? `${Math.floor(ms / unit[1])} ${unit[0]}` : 'now';
}

/** A backslash goes outside the quotes too, since fish reads it inside them. */
const quoted = (word: string) => (/^[\w@+:,./-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`);

/** A command and its folder, as one line for sh, bash, zsh or fish. */
export function shellLine(cwd: string, command: string[]): string {
  const line = command.map(quoted).join(' ');
  return cwd ? `cd ${quoted(cwd)} && ${line}` : line;
}
