import { escapeRegExp } from 'es-toolkit';

/** Shorter values, such as `true` and `5432`, are settings, and hiding them would garble everything. */
const SHORTEST = 8;

const SETTING = /^(?:export\s+)?["']?[^\s=:"']+["']?\s*[=:]\s*(.*)$/;
const QUOTED = /^(["'`])(.*?)\1/;

/** What must not be shown of a file such as `.env`: each setting's value, and each other line, as of a key file. */
export function secretsIn(text: string): string[] {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  const values = lines.flatMap((line) => {
    if (line.startsWith('#')) return [];
    const value = SETTING.exec(line)?.[1] ?? line;
    // A line of base64 ends in `=`, and is no setting.
    if (/^=*$/.test(value)) return /^[A-Za-z0-9+/]{20,}=+$/.test(line) ? [line] : [];
    return [QUOTED.exec(value)?.[2] ?? value.replace(/\s#.*/, '').trim()];
  });
  return values.filter((value) => value.length >= SHORTEST);
}

/** The fields that hold Sluice's own words, or a person's rules, and that must stay whole. */
const NAMES = new Set(['kind', 'toolKind', 'callId', 'status', 'state', 'outcome', 'name', 'criterion', 'command']);

/** Hides secrets in whatever is about to be stored or shown. */
export class Mask {
  private readonly pattern: RegExp | null;

  constructor(private readonly secrets: readonly string[]) {
    const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
    this.pattern = secrets.length > 0 ? new RegExp(longestFirst.map(escapeRegExp).join('|'), 'g') : null;
  }

  and(secret: string): Mask {
    return new Mask([...this.secrets, secret]);
  }

  text(text: string): string {
    return this.pattern ? text.replace(this.pattern, '[secret]') : text;
  }

  /** How many characters at the end of this text could be the start of a secret. */
  unfinishedIn(text: string): number {
    const lengths = this.secrets.map((secret) => {
      let start = text.indexOf(secret.charAt(0), text.length - secret.length + 1);
      while (start >= 0 && !secret.startsWith(text.slice(start))) start = text.indexOf(secret.charAt(0), start + 1);
      return start < 0 ? 0 : text.length - start;
    });
    return Math.max(0, ...lengths);
  }

  fields<Data>(data: Data): Data {
    if (!this.pattern) return data;
    const hide = (key: string, value: unknown) =>
      typeof value === 'string' && !NAMES.has(key) ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data, hide)) as Data;
  }
}
