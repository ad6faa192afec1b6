import type { CardFilter } from '../../app/cards/card.filter.js';
import type { WholeCardView } from '../../app/cards/card.reader.js';
import type { CardPage } from '../../app/cards/card.search.js';
import type { CardInBrief, HistoryLine } from '../../app/cards/card.views.js';
import type { NewsView } from '../../app/forge/news.reader.js';
import type { NumberedEntry } from '../../app/runs/transcripts.js';
import { clip } from '../../protocol/text.js';
import { usageInWords } from '../../protocol/usage.js';
import { query } from '../client.js';
import { Failure, output, table } from '../output.js';
import { CARD, CARD_IN_BRIEF, HISTORY_LINE } from './card-fields.js';
import { personIdOf } from './card-people.js';

const ALWAYS_SHOWN = ['attention', 'delivery'];

const FORGE = 'forge { checks { name state summary url flaky } stale { since cause } }';

type Shown = WholeCardView & { forge: NewsView | null };

const readCard = (id: string) =>
  query<Shown>(`query ($id: String!) { result: card(cardId: $id) { ${CARD} ${FORGE} } }`, { id });

export async function showCard(id: string): Promise<void> {
  const card = await readCard(id);
  output.result(card, output.json ? '' : await asYaml(card));
}

/** Sections and details that the card does not have are left out, and the recent history is one line an event. */
async function asYaml(card: Shown): Promise<string> {
  const { stringify } = await import('yaml');
  const present = (fields: object) =>
    Object.fromEntries(Object.entries(fields).filter(([key, value]) => value !== null || ALWAYS_SHOWN.includes(key)));
  const lists = {
    sections: Object.keys(card.sections).length > 0 ? card.sections : null,
    gates: card.gates.map(present),
    runs: card.runs.map((run) => present({ ...run, usage: run.usage && usageInWords(run.usage) })),
    usage: card.runs.some(({ agent }) => agent) ? usageInWords(card.usage) : null,
    assignee: card.assignee?.name ?? null,
    archived: card.archived || null,
    paused: card.paused || null,
    dependsOn: card.dependsOn.length > 0 ? card.dependsOn : null,
    subCards: card.subCards.length > 0 ? card.subCards : null,
    provenCommit: card.landing && card.provenCommit,
    order: card.order && present(card.order),
    landing: card.landing && present(card.landing),
    issue: card.issue && present(card.issue),
    adoption: card.adoption && present(card.adoption),
    forge:
      card.forge &&
      present({
        checks: card.forge.checks.map(({ flaky, summary, ...check }) =>
          present({ ...check, summary: summary || null, flaky: flaky || null }),
        ),
        stale: card.forge.stale && present(card.forge.stale),
      }),
    history: card.history.map(({ text }) => text),
  };
  return stringify(present({ ...card, ...lists, moves: null, goals: null }), { lineWidth: 0 });
}

interface ListOptions extends Pick<CardFilter, 'query' | 'assignee' | 'needsPerson' | 'archived' | 'repository'> {
  lane?: string;
  label?: string[];
  priority?: string[];
}

export async function listCards(key: string, { lane, label, priority, ...options }: ListOptions): Promise<void> {
  const assignee = options.assignee && (await personIdOf(key, options.assignee));
  const filter: CardFilter = { ...options, assignee, labels: label, priorities: priority };
  const operation = `query ($key: String!, $lane: String, $filter: CardFilter, $cursor: String) {
    result: cards(boardId: $key, lane: $lane, filter: $filter, cursor: $cursor, first: 500) { cards { ${CARD_IN_BRIEF} } nextCursor }
  }`;
  const cards: CardInBrief[] = [];
  let cursor: string | null = null;
  do {
    const page: CardPage = await query(operation, { key, lane, filter, cursor });
    cards.push(...page.cards);
    cursor = page.nextCursor;
  } while (cursor);

  const hasSeveral = cards.some(({ repository }) => repository !== null);
  const where = (name: string | null) => (hasSeveral ? [name ?? ''] : []);
  const rows = cards.map(({ id, lane, repository, title, activity }) => [
    id,
    lane,
    ...where(repository),
    clip(title, 50),
    clip(activity ?? '', 80),
  ]);
  output.result(
    cards,
    cards.length > 0 ? table([['ID', 'LANE', ...where('REPOSITORY'), 'TITLE', 'NOW'], ...rows]) : 'No cards.',
  );
}

export async function showHistory(id: string): Promise<void> {
  const operation = `query ($id: String!, $before: String) {
    result: history(cardId: $id, before: $before) { lines { ${HISTORY_LINE} } earlier }
  }`;
  const pages: HistoryLine[][] = [];
  let before: string | null = null;
  do {
    const page: { lines: HistoryLine[]; earlier: string | null } = await query(operation, { id, before });
    pages.push(page.lines);
    before = page.earlier;
  } while (before);

  const lines = pages.reverse().flat();
  const time = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });
  output.result(
    lines,
    lines.map(({ at, text }) => `${time.format(new Date(at))}  ${text.replaceAll('\n', '\n    ')}`).join('\n'),
  );
}

export async function showTranscript(id: string, options: { run?: string }): Promise<void> {
  const runId =
    options.run ?? (await readCard(id)).runs.findLast(({ agent, state }) => agent && state !== 'queued')?.id;
  if (!runId) throw new Failure('not_found', `No agent has run on ${id} yet.`);

  const operation = `query ($runId: String!, $before: Int) {
    result: transcript(runId: $runId, before: $before) { seq kind text callId toolKind status output }
  }`;
  const pages: NumberedEntry[][] = [];
  let before: number | undefined;
  do {
    const page = await query<NumberedEntry[]>(operation, { runId, before });
    pages.push(page);
    before = page[0]?.seq;
  } while (before && before > 1);

  const entries = pages.reverse().flat();
  const lastOfCall = new Map(entries.map((entry) => [entry.kind === 'tool' && entry.callId, entry]));
  const shown = entries.filter((entry) => entry.kind !== 'tool' || lastOfCall.get(entry.callId) === entry);
  const text = shown.map((entry, index) => describeEntry(entry, shown[index - 1])).join('');
  output.result(entries, text.replace(/\n{3,}/g, '\n\n').trim());
}

function describeEntry(entry: NumberedEntry, previous: NumberedEntry | undefined): string {
  const continues = entry.kind === previous?.kind;
  if (entry.kind === 'tool') return `${continues ? '\n' : '\n\n'}  [${entry.status}] ${entry.text}`;
  if (entry.kind === 'prompt') return `\n\n> ${entry.text.split('\n', 1).join()} […]`;
  return continues ? entry.text : `\n\n${entry.kind === 'message' ? '' : `(${entry.kind}) `}${entry.text}`;
}
