import { uniq } from 'es-toolkit';
import { HEADING_SCHEMAS, storyIn } from './card-input.js';
import type { Heading } from './card.js';
import { clipWithin, counted, fenced } from './text.js';

// An issue is an outsider's text, and becomes part of agents' prompts. The person who starts the card is the only
// check on it, so they must be shown every character that an agent will read.

const LONGEST = {
  title: HEADING_SCHEMAS.title.maxLength,
  label: HEADING_SCHEMAS.labels.items.maxLength,
  body: 200_000,
};
const MOST_LABELS = HEADING_SCHEMAS.labels.maxItems;

/** Emoji, and scripts such as Persian, need one joiner or selector between two characters that are seen. */
const NEEDED = String.raw`(?<=\p{Emoji})\uFE0F|(?<=[\p{L}\p{M}\p{So}\p{Sk}])(?<![\0-\x7F])[\u200C\u200D](?=[\p{L}\p{So}])(?![\0-\x7F])`;
const INVISIBLE = new RegExp(
  String.raw`(?![\n\t]|${NEEDED})[\p{Cc}\p{Cf}\p{Co}\p{Default_Ignorable_Code_Point}]`,
  'gu',
);

/** A comment in code is shown, and stays. One that never ends is taken whole, so that the search stays linear. */
const CODE_OR_COMMENT = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|(?![^]))|`[^`\n]+`|<!--[^]*?(?:(-->)|(?![^]))/gm;

/** Where rendered Markdown can hold more than it shows: HTML, entities, links, definitions, tables, a fence's label. */
const MAY_HIDE = /<[a-z!?/]|&#?\w+;|\][(:]|\||(?:```|~~~)(?![`~]|[\w+#-]{0,16}$)/im;

const YAML_FENCE = /^( {0,3}```+) ?ya?ml[^\S\n]*$/gim;

const seen = (text: string) =>
  text
    .toWellFormed()
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(INVISIBLE, '');

export const seenInOneLine = (text: string, most = Infinity) =>
  clipWithin(seen(text).replace(/\s+/g, ' ').trim(), most);

export interface IssueText {
  title: string;
  body: string;
  labels: string[];
}

/** A card's heading, and a sentence for each way in which it differs from the issue. */
export function headingOf(issue: IssueText, untitled: string): Omit<Heading, 'priority'> & { changes: string[] } {
  const title = seenInOneLine(issue.title) || untitled;
  const labels = uniq(issue.labels.map((label) => seenInOneLine(label))).filter(Boolean);
  const isTitleCut = title.length > LONGEST.title;
  const { description, changes } = descriptionOf(isTitleCut ? `${title}\n\n${issue.body}` : issue.body);
  const invisible = [issue.title, issue.body, ...issue.labels].join(' ').replaceAll('\r', '').match(INVISIBLE)?.length;

  return {
    title: clipWithin(title, LONGEST.title),
    description,
    labels: uniq(labels.slice(0, MOST_LABELS).map((label) => clipWithin(label, LONGEST.label))),
    changes: [
      invisible ? `Left out: ${counted(invisible, 'invisible character')}.` : '',
      ...changes,
      isTitleCut ? 'The title was cut short, and the description begins with all of it.' : '',
      labels.length > MOST_LABELS ? `Left out: all labels after the first ${MOST_LABELS}.` : '',
      labels.some(({ length }) => length > LONGEST.label) ? `Labels were cut to ${LONGEST.label} characters.` : '',
    ].filter(Boolean),
  };
}

function descriptionOf(body: string): { description: string; changes: string[] } {
  let comments = 0;
  const shown = seen(body).replace(CODE_OR_COMMENT, (whole, _fence, end?: string) => {
    if (end) comments++;
    return end ? '' : whole;
  });
  const text = clipWithin(shown.trim(), LONGEST.body);
  const hasStory = storyIn(text) !== undefined;
  const plain = hasStory ? text.replace(YAML_FENCE, '$1text') : text;
  return {
    description: MAY_HIDE.test(plain) ? fenced(plain, 'text') : plain,
    changes: [
      comments > 0 ? `Left out: ${counted(comments, 'HTML comment')}, which the forge does not show.` : '',
      shown.trim().length > LONGEST.body ? `Left out: all text after the first ${LONGEST.body} characters.` : '',
      hasStory ? "Its story block is only text, and not the card's story." : '',
    ],
  };
}
