import { createHash } from 'node:crypto';

export const digest = (text: string) => createHash('sha256').update(text).digest('hex');

export const short = (commit: string) => commit.slice(0, 7);

/** Whether what a person typed is at least the first 7 digits of this commit. */
export const namesCommit = (typed: string, commit: string) =>
  typed.trim().length >= 7 && commit.startsWith(typed.trim().toLowerCase());

export function list(items: readonly string[], most = 8): string {
  const more = items.length - most;
  return items.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** For a thing whose plural ends in a plain s. */
export const counted = (count: number, thing: string) => `${count} ${thing}${count === 1 ? '' : 's'}`;

export const tail = (text: string, most: number) =>
  text.length > most ? `…${text.slice(-most).replace(/^\p{Surrogate}/u, '')}` : text;

export const clip = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most).replace(/\p{Surrogate}$/u, '')}…` : text;

/** At most `most` long with its ellipsis. */
export const clipWithin = (text: string, most: number) => (text.length > most ? clip(text, most - 1) : text);

/** As an editor or PowerShell saves text: UTF-16 if it has that mark, and otherwise UTF-8. */
export const decodeSaved = (bytes: Uint8Array, options?: { fatal: boolean }) =>
  new TextDecoder({ 0xff: 'utf-16le', 0xfe: 'utf-16be' }[bytes[0] ?? 0] ?? 'utf-8', options).decode(bytes);

export const NOT_UTF8 = 'is not UTF-8 text. Save it as UTF-8';

/** A Markdown code block that nothing in `text` can close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

// eslint-disable-next-line no-control-regex -- a terminal's commands start with ESC
const TERMINAL_COMMAND = /\u001B(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001B\n]*(?:\u0007|\u001B\\)|[()][\dA-Z])/g;

/** Other people's text, which must not drive a terminal. */
export const inert = (text: string) => text.replace(TERMINAL_COMMAND, '').replace(/[^\P{Cc}\n\t]/gu, '');

export const oneLine = (text: string) => inert(text.replace(/\s+/g, ' ')).trim();

/** Undefined if it is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error)).trim();

/** A time that is still to come, in the server's own zone. */
export const clockTime = (time: number) => new Intl.DateTimeFormat('en-GB', { timeStyle: 'long' }).format(time);
