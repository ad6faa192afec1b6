import { inert, oneLine } from '../protocol/text.js';

/** A command that was refused or could not be done. It is shown without a stack, and exits 1. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly gate: string | null = null,
  ) {
    super(message);
  }
}

/** JSON escapes the controls below the space, and leaves those from DEL on, some of which start a terminal's commands. */
export const inertJson = (value: unknown, indent?: number) =>
  JSON.stringify(value ?? null, null, indent).replace(
    /[\u007f-\u009f]/g,
    (one) => `\\u00${one.charCodeAt(0).toString(16)}`,
  );

export const output = {
  json: false,
  /** A server's standard error is its log, which then takes the notes and the failure. */
  log: undefined as ((level: 'warn' | 'error', text: string) => void) | undefined,

  /** The command's answer: `value` for a script, or `text` for a person. */
  result(value: unknown, text: string): void {
    process.stdout.write(`${this.json ? inertJson(value, 2) : inert(text).trimEnd()}\n`);
  },

  /** Running commentary that is a command's own output, unless standard output is kept for JSON. */
  say(text: string): void {
    (this.json ? process.stderr : process.stdout).write(`${inert(text)}\n`);
  },

  /** Progress and hints, which a script never wants mixed into the answer. */
  note(text: string): void {
    if (this.log) this.log('warn', text);
    else process.stderr.write(`${inert(text)}\n`);
  },

  /** Gives the note only if the work is slow. */
  meanwhile<T>(note: string, work: Promise<T>, afterMs = 1000): Promise<T> {
    const slow = setTimeout(() => this.note(note), afterMs);
    return work.finally(() => clearTimeout(slow));
  },

  failure({ code, message, gate }: Failure): void {
    process.exitCode = 1;
    if (this.log) this.log('error', message);
    else this.note(`sluice: ${gate ? `${gate}: ` : ''}${message}`);
    if (this.json) this.result({ error: { code, message, gate } }, '');
  },
};

/** Columns padded to one width. The first row is the heading. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
