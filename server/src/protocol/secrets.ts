import { escapeRegExp, sumBy, uniq } from 'es-toolkit';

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

const CREDENTIAL_NAME = /(^|_)(KEY|APIKEY|SECRET|PASSWORD|PAT|CREDENTIALS?|HEADERS)$|(^|_)TOKEN(_|$)/i;
const TEAMS_ADDRESS = /^SLUICE_(DATABASE|REDIS)_URL$/;

/** With the marks around it, since the password alone may be a word such as `postgres`. */
const SIGN_IN = /\/\/[^/:]*:.+@/;

/** The values of an environment that look like credentials. A path to one is not. */
export const credentialsIn = (environment: Record<string, string | undefined>): string[] =>
  Object.entries(environment).flatMap(([name, value = '']) => {
    if (TEAMS_ADDRESS.test(name)) return SIGN_IN.exec(value)?.[0] ?? [];
    const isPath = /^(\/[\w.-]+){2,}$/.test(value);
    return CREDENTIAL_NAME.test(name) && value.length >= SHORTEST && !isPath ? formsOf(value) : [];
  });

/** The ways in which a value turns up in output: whole, a line at a time, inside JSON, and inside an address. */
export function formsOf(value: string): string[] {
  const lines = value.split(/[\r\n]+/).map((line) => line.trim());
  const encoded = [JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
  return uniq([value, ...[...lines, ...encoded].filter((form) => form.length >= SHORTEST)]);
}

/** What Sluice puts where it has cut a text short, which may be in the middle of a secret. */
const CUT = /(\n…\n|…|\n\[\d+ characters left out\]\n)/;
const SHORTEST_PIECE = 6;

const HIDDEN = '[secret]';

/** The fields that hold Sluice's own words, or a person's rules, and that must stay whole. */
const NAMES = new Set(['kind', 'toolKind', 'callId', 'status', 'state', 'outcome', 'name', 'criterion', 'command']);

/** Hides secrets in whatever is about to be stored or shown. */
export class Mask {
  private readonly lists: (readonly string[])[];
  private secrets: string[] = [];
  private compiled: RegExp | null = null;

  /** A list may grow later, and the mask then hides what was added too. */
  constructor(...lists: (readonly string[])[]) {
    this.lists = lists;
  }

  and(more: string | Mask): Mask {
    return new Mask(...this.lists, ...(more instanceof Mask ? more.lists : [[more]]));
  }

  text(text: string): string {
    const pattern = this.pattern();
    if (!pattern) return text;
    // Every other piece is a cut's mark.
    const pieces = text.replace(pattern, HIDDEN).split(CUT);
    const mend = (piece: string, at: number) => {
      const start = at > 0 ? this.remainderIn(piece) : 0;
      const end = at < pieces.length - 1 ? this.unfinishedIn(piece.slice(start)) : 0;
      const [before, after] = [start > 0 ? HIDDEN : '', end >= SHORTEST_PIECE ? HIDDEN : ''];
      return before + piece.slice(start, after ? -end : undefined) + after;
    };
    return pieces.map((piece, at) => (at % 2 === 1 ? piece : mend(piece, at))).join('');
  }

  /** How many characters at the end of this text could be the start of a secret. */
  unfinishedIn(text: string): number {
    this.pattern();
    const lengths = this.secrets.map((secret) => {
      let start = text.indexOf(secret.charAt(0), text.length - secret.length + 1);
      while (start >= 0 && !secret.startsWith(text.slice(start))) start = text.indexOf(secret.charAt(0), start + 1);
      return start < 0 ? 0 : text.length - start;
    });
    return Math.max(0, ...lengths);
  }

  /** For what Sluice made, whose names stay whole. */
  fields<Data>(data: Data): Data {
    return this.strings(data, NAMES);
  }

  /** For what an agent wrote. */
  strings<Data>(data: Data, except: ReadonlySet<string> = new Set()): Data {
    if (!this.pattern()) return data;
    const hide = (key: string, value: unknown) =>
      typeof value === 'string' && !except.has(key) ? this.text(value) : value;
    return JSON.parse(JSON.stringify(data, hide)) as Data;
  }

  /** How many characters at the start of this text are the end of a secret. */
  private remainderIn(text: string): number {
    if (text.length < SHORTEST_PIECE) return 0;
    const opening = text.slice(0, SHORTEST_PIECE);
    const lengths = this.secrets.map((secret) => {
      let start = secret.indexOf(opening);
      while (start >= 0 && !text.startsWith(secret.slice(start))) start = secret.indexOf(opening, start + 1);
      return start < 0 ? 0 : secret.length - start;
    });
    return Math.max(0, ...lengths);
  }

  private pattern(): RegExp | null {
    if (sumBy(this.lists, ({ length }) => length) !== this.secrets.length) {
      this.secrets = this.lists.flat().sort((a, b) => b.length - a.length);
      this.compiled = new RegExp(this.secrets.map(escapeRegExp).join('|'), 'g');
    }
    return this.compiled;
  }
}
