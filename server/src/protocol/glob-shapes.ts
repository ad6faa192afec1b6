import { tidyPath } from './globs.js';

/** Within a name, these stand for `*` and `?`. No name can hold either. */
export const ANY_TEXT = '\0';
export const ANY_CHARACTER = '/';
/** In place of a name, it stands for `**`. */
export const ANY_DEPTH = '';

/** A glob with no alternatives left in it, as the names between its slashes. */
export type Shape = string[];

const MOST_SPELLINGS = 64;
const LONGEST = 200;

/** `[id]` and `(shop)` may be patterns, or parts of a name. */
const BRACKETS = /\[\[?[\w.^!-]+\]\]?/g;
const PARENTHESES = /\(([\w.-]+)\)/g;
const ALTERNATIVES = /\{([^{}]*)\}/;
/** Extglobs, quantifiers, ranges, quotes and escapes. */
const UNUSUAL = /[\\"|]|[!?*+@]\(|[)\]}]\+|\)[?*]|\{[^,}]*\}|\{[^}]*\.\./;
/** In `**.js`, picomatch lets the stars cross folders. */
const STRAY_DEPTH = /[^/]\*\*|\*\*[^/]/;

/** Shapes that between them cover all that the glob matches. An unusual glob counts as all of the folder that it names. */
export function shapesOf(given: string): Shape[] {
  const glob = tidyPath(given).replace(/\\([()[\]])/g, '$1');
  const spellings = spellingsOf(glob);
  if (!spellings) return [[...foldersBeforePattern(glob), ANY_DEPTH]];
  return spellings.map((spelling) => {
    const names = spelling.split('/').filter(Boolean).map(nameOf);
    return /[*?]/.test(glob) || hasExtension(spelling) ? names : [...names, ANY_DEPTH];
  });
}

export const isPlain = (name: string) =>
  name !== ANY_DEPTH && !name.includes(ANY_TEXT) && !name.includes(ANY_CHARACTER);

/** Read as a folder, `src/a.js` would overlap any glob that begins with `**`. */
export const hasExtension = (path: string) => /[^/.]\.[^/.]+$/.test(path);

const nameOf = (text: string) =>
  text === '**' ? ANY_DEPTH : text.replaceAll('*', ANY_TEXT).replaceAll('?', ANY_CHARACTER);

function spellingsOf(glob: string): string[] | undefined {
  if (glob.length > LONGEST || UNUSUAL.test(glob)) return undefined;
  if (/[()[\]]/.test(glob.replace(BRACKETS, '').replace(PARENTHESES, ''))) return undefined;
  let spellings = [glob.replace(BRACKETS, '{$&,?}').replace(PARENTHESES, '{$&,$1}')];
  while (spellings.some((one) => ALTERNATIVES.test(one))) {
    spellings = spellings.flatMap(spellOutOnce);
    if (spellings.length > MOST_SPELLINGS) return undefined;
  }
  return spellings.some((one) => STRAY_DEPTH.test(one) || /[{}]/.test(one)) ? undefined : spellings;
}

function spellOutOnce(glob: string): string[] {
  const choices = ALTERNATIVES.exec(glob)?.[1]?.split(',');
  return choices?.map((choice) => glob.replace(ALTERNATIVES, () => choice)) ?? [glob];
}

/** A bare `|` divides the whole glob, so what stands before it says nothing. */
function foldersBeforePattern(glob: string): string[] {
  if (glob.replace(/\([^()]*\)/g, '').includes('|')) return [];
  const plain = glob.slice(0, glob.search(/[\\"*?()[\]{}]/));
  return plain.split('/').slice(0, -1).filter(Boolean);
}
