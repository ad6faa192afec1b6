import { invalid, type Refusal } from '../refusal.js';
import { clip } from '../text.js';
import { addressIn, objectionToAddress } from './address.js';
import { covers, EVENT_TYPES } from './event-types.js';
import { FORMATS, type FormatName } from './formats.js';

export const MOST_TARGETS = 20;
const URL_LENGTH = 2000;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,59}$/u;

/** No refusal repeats the URL, which may be a secret. */
export function readTargetUrl(text: string): URL | Refusal {
  const trimmed = text.trim();
  if (trimmed.length > URL_LENGTH) return invalid(`A webhook's URL has at most ${URL_LENGTH} characters.`);
  if (/^https?:\/\/\S+$/i.test(trimmed) && URL.canParse(trimmed)) return new URL(trimmed);
  return invalid("A webhook's URL begins with https:// or http://, names a host, and has no spaces.");
}

/** What can be told from the URL alone. Where a name leads is judged at each attempt. */
export function denyTargetUrl(url: URL, format: FormatName, allowPrivate: boolean): Refusal | undefined {
  if (allowPrivate) return undefined;
  const address = /(^|\.)localhost\.?$/.test(url.hostname) ? '127.0.0.1' : addressIn(url);
  const objection = address && objectionToAddress(address);
  if (objection) return invalid(objection);
  const isExposed = format !== 'standard' && url.protocol !== 'https:';
  return isExposed ? invalid("A chat service's URL is a secret, so it must begin with https://.") : undefined;
}

export function readFormat(given: string | undefined, url: URL): FormatName | Refusal {
  const names = Object.keys(FORMATS) as FormatName[];
  if (given === undefined) return names.find((name) => FORMATS[name].host === url.hostname) ?? 'standard';
  return names.find((name) => name === given) ?? invalid(`The format must be one of: ${names.join(', ')}.`);
}

export function denyEvents(choices: string[]): Refusal | undefined {
  if (choices.length === 0) return invalid('Choose at least one event.');
  const unknown = choices.find((choice) => !Object.keys(EVENT_TYPES).some((type) => covers(choice, type)));
  if (unknown === undefined) return undefined;
  return invalid(`There is no event "${clip(unknown, 40)}". See them all with: sluice webhook events`);
}

export const denyTargetName = (name: string) =>
  NAME.test(name) ? undefined : invalid("A webhook's name is up to 60 letters, digits, dots, hyphens and underscores.");

/** Its service or its host, numbered if that is taken. */
export function nameFor(url: URL, format: FormatName, taken: string[]): string {
  const stem = format !== 'standard' ? format : NAME.test(url.hostname) ? url.hostname.slice(0, 50) : 'webhook';
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

/** The parts of a URL that may be its key, which a receiver's error page often repeats. */
export function secretsInUrl({ pathname, search, searchParams, password }: URL): string[] {
  const keys = [...pathname.split('/'), ...searchParams.values()].filter((part) => part.length >= 12);
  return [pathname + search, pathname, password, ...keys].filter((part) => part.length >= 8);
}
