import { clip, inert } from './text.js';

// A forge acts on what a pull request says: it closes issues, tells people and runs commands. Users' and agents' words
// go through here, so that they are only read. GitLab looks for these in the raw text, where no Markdown escape helps.

/** A zero-width space, which parts a word for a forge and not for a reader. */
const GAP = '\u200B';

const KEYWORD = String.raw`(?:clos|fix|resolv|implement|reopen)(?:e[sd]?|ed|s|ing)?`;
const REFERENCE = String.raw`[\w./-]*[#!]\d|https?:|[a-z]\w*-\d|\[`;
const CLOSING = new RegExp(String.raw`(?=${KEYWORD}[\s:\x60]*(?:issues? +)?(?:${REFERENCE})).`, 'gi');
const SIGIL = /@(?=\S)|[#!](?=\d)|GH-(?=\d)/gi;

/** What is shown as code: what its writer marked so, and addresses, which would otherwise become links or previews. */
const VERBATIM = /`([^`]+)`|(?:(?:https?|ftp):\/\/|www\.)[!#-;=?-_a-~]*[\w/]/gi;
const MARKUP = /[\\`*_[\]|~${}]/g;
const OPENS_BLOCK = /^(\d*)([#+\-=/:.)])/;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const BULLET = /^\s*[-*+] +(?=\S)/;

/** Without the characters that cannot be seen and change how the rest is read. */
export const visible = (text: string) =>
  inert(text.toWellFormed().replace(/\r\n?/g, '\n')).replace(/\p{Bidi_Control}/gu, '');

const inOneLine = (text: string, most: number) => clip(visible(text).replace(/\s+/g, ' ').trim(), most).toWellFormed();

const closingNothing = (line: string) => line.replace(CLOSING, `$&${GAP}`);

/** For where no Markdown is read: a title, or the subject of a commit. */
export const plainLine = (text: string, most: number) =>
  closingNothing(inOneLine(text, most)).replace(SIGIL, `$&${GAP}`);

function codeSpan(line: string): string {
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return line && fence + space + line + space + fence;
}

/** A command or a name, as Markdown. No forge finds a mention in code, so it can still be copied and run. */
export const code = (text: string, most: number) => codeSpan(closingNothing(inOneLine(text, most)));

const escaped = (words: string) =>
  words
    .replace(SIGIL, `$&${GAP}`)
    .replace(/:(?=\/\/)|www(?=\.)/gi, `$&${GAP}`)
    .replace(MARKUP, '\\$&')
    .replace(/[&<>]/g, (sign) => ENTITIES[sign] ?? sign);

/** One line of Markdown that reads as the text does, wherever it is put. */
export function words(text: string, most: number): string {
  const line = closingNothing(inOneLine(text, most));
  let [markdown, from] = ['', 0];
  for (const { 0: whole, 1: marked, index } of line.matchAll(VERBATIM)) {
    // Two spans that touched would be read as one fence.
    markdown += (escaped(line.slice(from, index)) || (from > 0 ? GAP : '')) + codeSpan(marked ?? whole);
    from = index + whole.length;
  }
  return (markdown + escaped(line.slice(from))).replace(OPENS_BLOCK, '$1\\$2');
}

/** The same for a longer text, which keeps its paragraphs and its bullets. */
export function prose(text: string, most: number): string {
  const blocks = clip(visible(text), most).split(/\n\s*\n/);
  const passages = (block: string) => block.split(/\n(?=[ \t]*[-*+] +\S)/);
  const marked = (passage: string) =>
    BULLET.test(passage) ? `- ${words(passage.replace(BULLET, ''), most)}` : words(passage, most);
  return blocks
    .map((block) => passages(block).map(marked).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
