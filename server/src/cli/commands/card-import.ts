import type { Command } from 'commander';
import type { Import, Imports } from '../../app/forge/importer.js';
import { mutate, REFUSAL } from '../client.js';
import { output, table } from '../output.js';

const OPERATION = `mutation ($key: String!, $issues: [String!], $label: String) {
  result: importIssues(boardId: $key, issues: $issues, label: $label) {
    ... on Imports { issues { number outcome cardId message } remaining } ${REFUSAL}
  }
}`;

const SAID = { imported: 'imported', known: 'imported before', refused: 'refused' };

export async function importCards(key: string, issues: string[], { label }: { label?: string }, command: Command) {
  if (issues.length > 0 === (label !== undefined)) command.error('error: name some issues, or one --label');
  const outcomes = new Map<number, Import>();
  for (let isLeft = true; isLeft;) {
    const batch = await mutate<Imports>(OPERATION, { key, issues, label });
    const unseen = batch.issues.filter(({ number }) => !outcomes.has(number));
    for (const one of unseen) outcomes.set(one.number, one);
    isLeft = batch.remaining > 0 && unseen.length > 0;
  }

  const all = [...outcomes.values()];
  const rows = all.map(({ number, outcome, cardId, message }) => [`#${number}`, cardId ?? '', SAID[outcome], message]);
  output.result(all, rows.length > 0 ? table(rows) : `No open issue has the label "${label}".`);
  if (all.some(({ outcome }) => outcome === 'refused')) process.exitCode = 1;
  if (all.some(({ outcome }) => outcome === 'imported'))
    output.note('Each new card waits until a person has read it, and runs: sluice card start ID');
}
