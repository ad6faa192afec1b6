import type { Card } from './card.js';
import type { CriteriaDetail } from './criteria.js';
import type { Evidence } from './evidence.js';
import { code, plainLine, prose, visible, words } from './forge-text.js';
import type { Mask } from './secrets.js';
import { storySchema, type Review } from './sections.js';
import { digest } from './text.js';

/** GitHub takes 65,536 characters of description, and each forge 255 of title. These parts stay well within both. */
const MOST = { title: 110, summary: 4000, sentence: 600, name: 100 };
const BYTES = { criteria: 24_000, checks: 6000, waivers: 6000 };

/** The newest evidence of each kind about the proven commit. Only the server makes it. */
export interface Proven {
  commit: string;
  records: Partial<Record<Evidence['kind'], Evidence>>;
  criteria: CriteriaDetail['criteria'];
  checks: { name: string; state: string }[];
  review?: Review;
}

export interface Surroundings {
  mask: Mask;
  /** Null unless the server has an address that others can reach. */
  cardUrl: string | null;
}

/** It changes whenever the request's text would. The proof of a commit in Done does not change. */
export const describedAs = ({ title, sections, waivers, delivery }: Card) =>
  digest(JSON.stringify([title, sections.summary, waivers, delivery?.commit]));

/** The title and description of a card's pull request. */
export function requestText(card: Card, proven: Proven, { mask, cardUrl }: Surroundings) {
  // Before anything is cut or escaped, after which a secret would no longer be found.
  const hidden = (text: string) => mask.text(visible(mask.text(text)));
  const say: Voice = {
    sentence: (text) => words(hidden(text), MOST.sentence),
    name: (text) => words(hidden(text), MOST.name),
    code: (text) => code(hidden(text), MOST.sentence),
  };
  const { summary } = card.sections;
  const body = [
    summary && prose(hidden(summary), MOST.summary),
    section('Criteria', criteriaOf(card, proven, say), BYTES.criteria),
    section('Checks', checksOf(proven, say), BYTES.checks),
    section('Waivers', waiversOf(card, say), BYTES.waivers),
    section('Sign-off', signOffOf(card, proven, cardUrl, say), Infinity),
    `<sub>${summary ? 'The text above the first heading is the card’s summary, and a claim. ' : ''}` +
      'Sluice ran the commands itself, on a clean checkout. It rewrites this description when the card changes.</sub>',
  ];
  // The id comes first, so that no title can begin with "Draft:" or "WIP:", which would bar the merge.
  return { title: `${card.id}: ${plainLine(hidden(card.title), MOST.title)}`, body: body.filter(Boolean).join('\n\n') };
}

type Voice = Record<'sentence' | 'name' | 'code', (text: string) => string>;

function section(heading: string, items: string[], bytes: number): string {
  let used = 0;
  const shown = items.filter((item) => (used += Buffer.byteLength(item) + 3) <= bytes);
  if (shown.length < items.length) shown.push(`And ${items.length - shown.length} more, which the card shows.`);
  return items.length > 0 ? `### ${heading}\n\n${shown.map((item) => `- ${item}`).join('\n')}` : '';
}

function criteriaOf({ sections: { story } }: Card, { criteria, review }: Proven, say: Voice): string[] {
  return (storySchema.accepts(story) ? story.acceptance_criteria : []).map(({ id, text }) => {
    const runs = criteria.filter(({ criterion }) => criterion === id);
    const judged = review?.criteria?.find((one) => one.id === id);
    return [
      `**${say.name(id)}** ${say.sentence(text)}`,
      ...runs.map((run) => `${outcomeOf(run)}: ${say.code(run.command)}`),
      ...(runs.length > 0 ? [] : ['No command was run for it.']),
      ...(judged ? [`Reviewer: ${judged.met ? 'met' : '**not met**'}. ${say.sentence(judged.note ?? '')}`.trim()] : []),
    ].join('\n  - ');
  });
}

function outcomeOf({ green, red, already_holds }: Proven['criteria'][number]): string {
  if (green.outcome !== 'ok') return '**Fails** on this commit';
  if (already_holds) return 'Green, and meant to hold already';
  return red?.outcome === 'failed' ? 'Red without the change, then green' : 'Green, but not shown to be red before';
}

const RESULTS: Record<string, string> = { pass: 'passed', fail: '**failed**', waived: '**waived**' };

function checksOf({ records: { fitness }, checks }: Proven, say: Voice): string[] {
  // What did not pass comes first, so that it is never what there was no room for.
  const inOrder = checks.toSorted((a, b) => Number(a.state === 'pass') - Number(b.state === 'pass'));
  const lines = inOrder.map(({ name, state }) => `${say.code(name)} ${RESULTS[state] ?? 'could not be judged'}`);
  return fitness ? [say.sentence(fitness.summary), ...lines] : ['None ran.'];
}

const waiversOf = ({ waivers }: Card, say: Voice) =>
  waivers.map(
    ({ kind, name, by, reason }) => `The ${kind} ${say.code(name)}, by ${say.name(by)}. ${say.sentence(reason)}`,
  );

function signOffOf(card: Card, { commit, records }: Proven, cardUrl: string | null, say: Voice): string[] {
  const [{ review, approval }, { issue }] = [records, card];
  return [
    `Proven commit: ${commit}`,
    review ? `Reviewer: ${say.name(review.by.name)} (${review.outcome})` : 'Reviewer: none',
    `Approver: ${approval ? say.name(approval.by.name) : 'none'}`,
    ...(issue ? [`Issue: ${issue.url ? `[#${issue.number}](${inLink(issue.url)})` : issue.number}`] : []),
    `Card: ${cardUrl ? `[${card.id}](${cardUrl})` : card.id}`,
  ];
}

/** The address is a URL's `href`, in which only a bracket could end the link. */
const inLink = (url: string) => url.replaceAll('(', '%28').replaceAll(')', '%29');
