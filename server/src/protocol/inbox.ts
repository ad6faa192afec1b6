import type { Person } from './actor.js';
import { attentionOf, type Attention, type Card } from './card.js';
import { isSameWait } from './delivery.js';
import type { CardEvent } from './events.js';

const END_BY_THEMSELVES: Attention['reason'][] = [
  'wip',
  'usage_limit',
  'day_budget',
  'dependencies',
  'held',
  'sub_cards',
  'sub_card_asks',
];

/** Every other wait, for a red base and a silent CI too, is for someone to see to. */
export const needsPerson = (attention: Pick<Attention, 'reason'> | null) =>
  attention !== null && !END_BY_THEMSELVES.includes(attention.reason);

/** The card asks something of a person that it did not ask before. */
export function asksAnew(before: Card, after: Card): boolean {
  const [asked, asks] = [attentionOf(before), attentionOf(after)];
  const isReworded =
    asks?.reason === 'delivery' &&
    asked?.reason === 'delivery' &&
    isSameWait(after.delivery?.wait, before.delivery?.wait);
  return needsPerson(asks) && asks !== asked && !isReworded;
}

export const mentionsAmong = (events: CardEvent[]) =>
  events.flatMap((event) =>
    event.type === 'commented' ? (event.mentioned ?? []).map((personId) => ({ personId, text: event.text })) : [],
  );

export const stirsInbox = (before: Card, after: Card, events: CardEvent[]) =>
  needsPerson(attentionOf(before)) || needsPerson(attentionOf(after)) || mentionsAmong(events).length > 0;

/** Chinese and Japanese put no space around a word, so only other letters can make a name part of a longer word. */
const LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}]`;
/** Underscores join two letters into one word. Around a word they are emphasis. */
const AFTER_WORD = new RegExp(`(?<=${LETTER}_{0,3})`, 'uy');
const BEFORE_WORD = new RegExp(`_{0,3}${LETTER}`, 'uy');

const FENCED = /^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,}(?!~))[^]*?(?:^ {0,3}\1[`~]*[ \t]*$|(?![^]))/gm;
const CODE_OR_ADDRESS = /(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)|https?:\/\/[!-~]+/g;

const matchesAt = (pattern: RegExp, text: string, lastIndex: number) =>
  Object.assign(pattern, { lastIndex }).test(text);

const fold = (text: string) => text.normalize('NFKC').toLowerCase();

/** The ids of those whose name follows an `@`, outside code and addresses. Of names that begin alike, the longest counts. */
export function mentionedIn(comment: string, people: Person[]): string[] {
  const text = fold(comment.replace(FENCED, ' ').replace(CODE_OR_ADDRESS, ' '));
  const named = people.map(({ id, name }) => ({ id, name: fold(name) }));
  const isInsideWord = (at: number) => matchesAt(AFTER_WORD, text, at) && matchesAt(BEFORE_WORD, text, at);
  const found = [...text.matchAll(/@/g)].flatMap(({ index }) => {
    if (matchesAt(AFTER_WORD, text, index)) return [];
    const start = index + 1;
    const fits = named.filter(({ name }) => text.startsWith(name, start) && !isInsideWord(start + name.length));
    const longest = Math.max(...fits.map(({ name }) => name.length));
    return fits.filter(({ name }) => name.length === longest).map(({ id }) => id);
  });
  return [...new Set(found)];
}
