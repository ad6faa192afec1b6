import { omit } from 'es-toolkit/object';
import { isUnmet } from '../../../protocol/gates/gate.js';
import { localTime } from '../../local-time.js';
import { paragraphs, span, verbatim, wrap, type Line } from '../ui/line.js';
import { forwardOf, type Card } from './card.js';
import { gateList } from './gates.js';

const MOST_TEXT = 20_000;
const MOST_RUNS = 8;

/** A card may hold a megabyte, which nobody reads here. */
const prose = (text: string, width: number, lead: Line = []) =>
  wrap(
    text.length > MOST_TEXT ? `${text.slice(0, MOST_TEXT)}\n… \`sluice card show\` prints the rest.` : text,
    width,
    'plain',
    lead,
  );

const section = (title: string, lines: Line[]): Line[] => (lines.length > 0 ? [[span('strong', title)], ...lines] : []);

/** Any section as an indented list, since a draft or a custom one may have any shape. */
function outline(value: unknown, width: number): Line[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return prose(typeof value === 'string' ? value : JSON.stringify(value), width);
  const under = (lead: string, part: unknown) =>
    outline(part, width - 2).map((line, index) => [span('muted', index === 0 ? lead : '  '), ...line]);
  if (Array.isArray(value)) return value.flatMap((item) => under('• ', item));
  return Object.entries(value).flatMap(([key, part]: [string, unknown]) => {
    const name = span('muted', `${key.replaceAll('_', ' ')}: `);
    if (typeof part !== 'object') return prose(typeof part === 'string' ? part : JSON.stringify(part), width, [name]);
    const lines = under('  ', part);
    return lines.length > 0 ? [[name], ...lines] : [];
  });
}

export function questionLines({ kind, text, choices }: NonNullable<Card['question']>, width: number): Line[] {
  if (kind === 'permission') return verbatim(text, width);
  const offered = (choices ?? []).flatMap((choice, index) =>
    wrap(choice, width, 'plain', [span('focus', `${index + 1} `)]),
  );
  return paragraphs(wrap(text, width), offered);
}

/** What the card asks or waits for, or else what is happening to it. */
export function standingLines(card: Pick<Card, 'question' | 'attention' | 'activity'>, width: number): Line[] {
  const { question, attention, activity } = card;
  if (question) {
    const title = question.kind === 'permission' ? '! The agent asks permission' : '! The agent asks';
    return [[span('accent', title)], ...questionLines(question, width)];
  }
  if (attention?.needsPerson) return wrap(attention.message, width, 'accent', [span('accent', '! ')]);
  const text = attention?.message ?? activity;
  return text ? wrap(text, width) : [];
}

function gatesLines(card: Card, width: number): Line[] {
  const to = forwardOf(card);
  if (to === undefined) return [];
  const unmet = card.gates.filter(isUnmet);
  const title =
    unmet.length > 0
      ? `Not ready for ${card.nameOf(to)}: ${unmet.length} of ${card.gates.length} gates unmet`
      : `Ready for ${card.nameOf(to)}`;
  return [[span('strong', title)], ...gateList(card.gates, width)];
}

export const planLines = ({ story, plan, sections }: Card, width: number) =>
  paragraphs(
    section(
      'Story',
      outline(story && omit(story as Record<string, unknown>, ['version', 'language', 'invest']), width),
    ),
    section('Plan', outline(plan, width)),
    ...Object.entries(sections).map(([name, value]) => section(name, outline(value, width))),
  );

export const descriptionLines = ({ description }: Card, width: number) =>
  section('Description', description.trim() ? prose(description, width) : []);

/** It leads with why the card cannot advance. */
export function cardLines(card: Card, width: number): Line[] {
  const { title, priority, labels, assignee, repository, handoff, pullRequest, runs, comments, history } = card;
  const facts = [`${priority} priority`, assignee?.name, repository, ...labels, pullRequest?.url].filter(Boolean);
  const said = (by: string, text: string) => [[span('muted', by)], ...prose(text, width, ['  '])];
  const isToldByGate =
    card.attention?.needsPerson && card.gates.some(({ message }) => message === card.attention?.message);
  const from = handoff && `From ${card.nameOf(handoff.from)}, by ${handoff.by}`;
  return paragraphs(
    [...wrap(title, width, 'strong'), ...wrap(facts.join(' · '), width, 'muted')],
    isToldByGate ? [[span('accent', '! It waits for a person')]] : standingLines(card, width),
    gatesLines(card, width),
    from ? section(from, prose(handoff.reason, width)) : [],
    descriptionLines(card, width),
    planLines(card, width),
    section('Report', outline(card.report, width)),
    section('Review', outline(card.review, width)),
    section('Summary', outline(card.summary, width)),
    section(
      'Runs',
      runs
        .slice(-MOST_RUNS)
        .flatMap(({ id, holder, state, message }) =>
          wrap(`${holder}: ${state}${message ? `. ${message}` : ''}`, width, 'plain', [span('muted', `${id} `)]),
        ),
    ),
    section(
      'Comments',
      comments.flatMap(({ by, text }) => said(by, text)),
    ),
    section(
      'History',
      history.flatMap(({ at, text }) => prose(text, width, [span('muted', `${localTime(at)} `)])),
    ),
  );
}
