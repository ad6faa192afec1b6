import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { WholeCardView } from '../../app/cards/card.reader.js';
import { isUnmet } from '../../protocol/gates/gate.js';
import { mutate, REFUSAL } from '../client.js';
import { output } from '../output.js';
import { CARD_RESULT, sourceOf } from './card-changes.js';

interface WaiverOptions {
  metric?: string;
  reason?: string;
  revoke?: true;
}

/** What was done, and what still stands between the card and its next lane. */
function showOpened(card: WholeCardView, done: string): void {
  const unmet = card.gates.filter(isUnmet);
  const lines = unmet.map(({ gate, state, message }) => `  ${gate} (${state}): ${message}`);
  output.result(card, [done, ...(unmet.length > 0 ? ['Still unmet:', ...lines] : [])].join('\n'));
}

interface ApprovalOptions {
  commit?: string;
  land?: true;
  revision?: number;
  edit?: string;
}

async function approvePlan(id: string, { revision, edit }: ApprovalOptions): Promise<WholeCardView> {
  const { yaml, fileName } = await sourceOf(edit, {});
  const operation = `mutation ($id: String!, $revision: Int, $yaml: String, $fileName: String) {
    result: approvePlan(cardId: $id, revision: $revision, yaml: $yaml, fileName: $fileName) ${CARD_RESULT}
  }`;
  return mutate(operation, { id, revision, yaml, fileName });
}

export async function approveCard(id: string, options: ApprovalOptions): Promise<void> {
  const operation = `mutation ($id: String!, $commit: String, $land: Boolean) {
    result: approveCard(cardId: $id, commit: $commit, land: $land) ${CARD_RESULT}
  }`;
  const isOfPlan = options.revision !== undefined || options.edit !== undefined;
  const card = await (isOfPlan ? approvePlan(id, options) : mutate<WholeCardView>(operation, { id, ...options }));
  showOpened(
    card,
    `${card.id}: ${card.history.findLast(({ text }) => text.includes(' approved '))?.text ?? 'Approved.'}`,
  );
}

export async function waive(id: string, gate: string | undefined, options: WaiverOptions, command: Command) {
  const { metric, reason, revoke } = options;
  if ((gate === undefined) === (metric === undefined)) command.error('error: name one gate, or one --metric');
  if (!revoke && reason === undefined) command.error('error: a waiver needs a --reason');

  const waiver = { id, name: gate ?? metric, isMetric: metric !== undefined };
  const [parameters, values] = [
    '$id: String!, $name: String!, $isMetric: Boolean!',
    'cardId: $id, name: $name, isMetric: $isMetric',
  ];
  const card = await (revoke
    ? mutate<WholeCardView>(`mutation (${parameters}) { result: revokeWaiver(${values}) ${CARD_RESULT} }`, waiver)
    : mutate<WholeCardView>(
        `mutation (${parameters}, $reason: String!) { result: waive(${values}, reason: $reason) ${CARD_RESULT} }`,
        { ...waiver, reason },
      ));
  showOpened(card, `${waiver.name} is ${revoke ? 'no longer ' : ''}waived for ${card.id}.`);
}

export async function attachArtifact(id: string, kind: string, path: string): Promise<void> {
  const artifact = await mutate<{ id: string }>(
    `mutation ($id: String!, $kind: String!, $path: String!) {
      result: attachArtifact(cardId: $id, kind: $kind, path: $path) { ... on Artifact { id } ${REFUSAL} }
    }`,
    { id, kind, path: existsSync(path) ? resolve(path) : path },
  );
  output.result(artifact, `Attached as ${artifact.id}.`);
}
