import { textAt } from './head.js';

/** Tools wrap what they add in tags such as `<system-reminder>` and `<session_context>`. HTML's have one word. */
const OPENING_TAG = /^<([a-z]+(?:[-_][a-z]+)+)(?: [^<>]*)?>/i;
const PREAMBLE =
  /^(<(session|environment)_context>|# AGENTS\.md instructions|Caveat: The messages below|\[Request interrupted|This session is being continued)/;
const SLASH_COMMAND = /^\/[\w:-]+(\s|$)/;

/** What stands before the person's words, where Cursor and Codex's editor extension put both in one text. */
const LEAD_IN = /<user_query>|^## My request for Codex:/m;

/** What the person typed, in a message's text or list of parts. Undefined if all of it is the tool's own doing. */
export function promptIn(content: unknown): string | undefined {
  const texts = [content].flat().map((part) => (typeof part === 'string' ? part : (textAt(part, 'text') ?? '')));
  const prompt = texts.map(typedIn).filter(Boolean).join('\n');
  return prompt && !SLASH_COMMAND.test(prompt) ? prompt : undefined;
}

function typedIn(part: string): string {
  const leadIn = LEAD_IN.exec(part);
  if (leadIn) return (part.slice(leadIn.index + leadIn[0].length).split('</user_query>')[0] ?? '').trim();

  let text = part.trim();
  for (let tag; (tag = OPENING_TAG.exec(text)?.[1]);) {
    const end = text.indexOf(`</${tag}>`);
    if (end < 0) break;
    text = text.slice(end + `</${tag}>`.length).trimStart();
  }
  return PREAMBLE.test(text) ? '' : text;
}
