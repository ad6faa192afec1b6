import type { Command } from 'commander';
import type { WholeCardView } from '../../app/cards/card.reader.js';
import type { changesBetween } from '../../app/cards/plan-diff.js';
import type { RevisionView } from '../../app/cards/plans.service.js';
import { clip, list } from '../../protocol/text.js';
import { wholeNumber } from '../arguments.js';
import { mutate, query } from '../client.js';
import { localTime } from '../local-time.js';
import { output, table } from '../output.js';
import { CARD_RESULT, showChanged } from './card-changes.js';

export const revisionNumber = wholeNumber(0, 1_000_000_000);

interface Compared {
  from: number;
  to: number;
  sections: object;
  changes: ReturnType<typeof changesBetween>;
}

export function addPlanCommands(card: Command): void {
  const plan = card.command('plan').description("read a card's plan and its revisions, and ask for changes");
  const on = (name: string, description: string, isDefault = false) =>
    plan.command(name, { isDefault }).description(description).argument('<id>', 'a card, such as SHOP-12');

  on('show', 'print the story, the plan and the custom sections as YAML', true)
    .option('--revision <n>', 'an earlier revision', revisionNumber)
    .action(showPlan);
  on('revisions', 'list who wrote each revision, and who approved it').action(listRevisions);
  on('diff', 'print what changed between two revisions')
    .option('--from <n>', 'by default, the one before --to', revisionNumber)
    .option('--to <n>', 'by default, the newest', revisionNumber)
    .action(showChanges);
  on('revise', 'ask its specialist for changes')
    .argument('<note>', 'what should change')
    .option('--revision <n>', 'only if the plan is still at this revision', revisionNumber)
    .action(requestChanges);
  on('restore', 'write an earlier revision again, as a new one')
    .argument('<n>', 'the number of a revision', wholeNumber(1, 1_000_000_000))
    .action(restore);
}

const compare = (id: string, range: { from?: number; to?: number }) =>
  query<Compared>(
    `query ($id: String!, $from: Int, $to: Int) { result: planDiff(cardId: $id, from: $from, to: $to) {
      from to sections changes { section hunks { oldStart oldLines newStart newLines text } } } }`,
    { id, ...range },
  );

async function showPlan(id: string, options: { revision?: number }): Promise<void> {
  const { to: revision, sections } = await compare(id, { to: options.revision });
  const { stringify } = await import('yaml');
  const text = `# Revision ${revision}\n${stringify(sections, { lineWidth: 0 })}`;
  output.result({ revision, sections }, revision === 0 ? 'The card has no plan yet.' : text);
}

async function showChanges(id: string, range: { from?: number; to?: number }): Promise<void> {
  const { from, to, changes } = await compare(id, range);
  const lines = changes.flatMap(({ section, hunks }) => [
    `--- ${section}, revision ${from}\n+++ ${section}, revision ${to}`,
    ...hunks.map((one) => `@@ -${one.oldStart},${one.oldLines} +${one.newStart},${one.newLines} @@\n${one.text}`),
  ]);
  output.result({ from, to, changes }, lines.join('\n') || `Revisions ${from} and ${to} are the same.`);
}

async function listRevisions(id: string): Promise<void> {
  const revisions = await query<RevisionView[]>(
    'query ($id: String!) { result: revisions(cardId: $id) { number by at changed verdicts { by at note } } }',
    { id },
  );
  const rows = revisions.map(({ number, by, at, changed, verdicts }) => {
    const said = verdicts.map(({ by, note }) => (note ? `${by} asked: ${clip(note, 60)}` : `${by} approved`));
    return [String(number), localTime(at), by, list(changed), said.join('; ')];
  });
  const text = table([['REVISION', 'WHEN', 'BY', 'CHANGED', 'VERDICTS'], ...rows]);
  output.result(revisions, rows.length > 0 ? text : 'The card has no plan yet.');
}

async function requestChanges(id: string, note: string, { revision }: { revision?: number }): Promise<void> {
  const operation = `mutation ($id: String!, $note: String!, $revision: Int) {
    result: requestPlanChanges(cardId: $id, note: $note, revision: $revision) ${CARD_RESULT}
  }`;
  showChanged(await mutate(operation, { id, note, revision }));
}

async function restore(id: string, number: number): Promise<void> {
  const card = await mutate<WholeCardView>(
    `mutation ($id: String!, $number: Int!) { result: restorePlan(cardId: $id, number: $number) ${CARD_RESULT} }`,
    { id, number },
  );
  output.result(card, `The plan of ${card.id} is at revision ${card.revision}, with the sections that ${number} had.`);
}
