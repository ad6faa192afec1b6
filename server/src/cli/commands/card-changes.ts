import type { Command } from 'commander';
import type { WholeCardView } from '../../app/cards/card.reader.js';
import type { GateView } from '../../app/cards/card.views.js';
import type { MoveResult } from '../../app/cards/moves.service.js';
import type { Handover } from '../../app/cards/workplaces.js';
import { boardKeyOf } from '../../protocol/actor.js';
import { readText } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output } from '../output.js';
import { CARD, GATE } from './card-fields.js';
import { NOBODY, personIdOf } from './card-people.js';

interface Fields {
  title?: string;
  description?: string;
  priority?: string;
  label?: string[];
  repository?: string;
  repositories?: string[];
  comment?: string;
}

export const CARD_RESULT = `{ ... on Card { ${CARD} } ${REFUSAL} }`;
const MOVE = `outcome lane requestId unmet { ${GATE} }`;

export async function sourceOf(file: string | undefined, { label: labels, ...fields }: Fields) {
  const yaml = file === undefined ? undefined : await readText(file);
  return { yaml, fileName: file === '-' ? 'stdin' : file, fields: { ...fields, labels } };
}

export function showChanged(card: WholeCardView): void {
  output.result(card, `${card.id} is in ${card.lane}: ${card.title}${card.activity ? `\n  ${card.activity}` : ''}`);
}

export async function addCard(key: string, file: string | undefined, fields: Fields, command: Command): Promise<void> {
  if (file === undefined && fields.title === undefined) command.error('error: give a file, or --title');
  const operation = `mutation ($key: String!, $fields: JSON, $yaml: String, $fileName: String) {
    result: createCard(boardId: $key, fields: $fields, yaml: $yaml, fileName: $fileName) ${CARD_RESULT}
  }`;
  showChanged(await mutate(operation, { key, ...(await sourceOf(file, fields)) }));
}

export async function editCard(id: string, file: string | undefined, fields: Fields, command: Command): Promise<void> {
  if (file === undefined && Object.keys(fields).length === 0)
    command.error('error: give a file, or something to change');
  const operation = `mutation ($id: String!, $fields: JSON, $yaml: String, $fileName: String) {
    result: updateCard(cardId: $id, fields: $fields, yaml: $yaml, fileName: $fileName) ${CARD_RESULT}
  }`;
  showChanged(await mutate(operation, { id, ...(await sourceOf(file, fields)) }));
}

export const steerCard =
  (mutation: `${'stop' | 'retry' | 'pause' | 'resume' | 'archive' | 'restore'}Card`) => async (id: string) => {
    showChanged(await mutate(`mutation ($id: String!) { result: ${mutation}(cardId: $id) ${CARD_RESULT} }`, { id }));
  };

export async function assignCard(id: string, name: string): Promise<void> {
  const personId = await personIdOf(boardKeyOf(id), name);
  const card = await mutate<WholeCardView>(
    `mutation ($id: String!, $personId: String) { result: assignCard(cardId: $id, personId: $personId) ${CARD_RESULT} }`,
    { id, personId: personId === NOBODY ? null : personId },
  );
  output.result(card, `${card.id} is assigned to ${card.assignee?.name ?? NOBODY}.`);
}

export async function answerCard(id: string, answer: string): Promise<void> {
  const operation = `mutation ($id: String!, $answer: String!) {
    result: answerCard(cardId: $id, answer: $answer) ${CARD_RESULT}
  }`;
  showChanged(await mutate(operation, { id, answer }));
}

export async function messageCard(id: string, text: string): Promise<void> {
  const operation = `mutation ($id: String!, $text: String!) { result: messageCard(cardId: $id, text: $text) ${CARD_RESULT} }`;
  showChanged(await mutate(operation, { id, text }));
}

export async function claimCard(id: string): Promise<void> {
  const claim = await mutate<Handover>(
    `mutation ($id: String!) { result: claimCard(cardId: $id) { ... on Claim { worktree branch brief } ${REFUSAL} } }`,
    { id },
  );
  output.result(claim, `${claim.brief}\n\nWorktree: ${claim.worktree}`);
}

interface MoveOptions {
  reason?: string;
  after?: string;
  top?: true;
}

export async function moveCard(id: string, lane: string, { reason, after, top }: MoveOptions): Promise<void> {
  const began = Date.now();
  let move = await mutate<MoveResult>(
    `mutation ($id: String!, $lane: String!, $reason: String, $after: String) {
      result: moveCard(cardId: $id, targetColumnId: $lane, reason: $reason, after: $after, wait: false) { ... on Move { ${MOVE} } ${REFUSAL} }
    }`,
    { id, lane, reason, after: top ? '' : after },
  );
  while (move.outcome === 'pending') {
    const waited = Math.round((Date.now() - began) / 1000);
    output.note(`${move.unmet.map(({ message }) => message).join(' ')}${waited > 1 ? ` (${waited} s)` : ''}`);
    const operation = `query ($id: String!, $requestId: Int!) { result: awaitMove(cardId: $id, requestId: $requestId) { ${MOVE} } }`;
    move = await query(operation, { id, requestId: move.requestId });
  }

  const { outcome, unmet } = move;
  const name = id.toUpperCase();
  const refused = [`Refused. ${name} stays in ${move.lane}.`, ...unmet.map(describeGate)].join('\n\n');
  output.result({ outcome, lane: move.lane, unmet }, outcome === 'moved' ? `${name} is in ${move.lane}.` : refused);
  if (outcome === 'refused') process.exitCode = 1;
  // A remedy never names a person's step, since agents read it. With no token, the caller is the owner.
  if (unmet.length === 1 && unmet[0]?.waitsFor?.endsWith('approval') && process.env.SLUICE_TOKEN === undefined) {
    output.note(`\nTo approve it: sluice card approve ${name}`);
  }
}

const describeGate = ({ gate, state, message, remedy, output }: GateView) =>
  [`✗ ${gate} (${state}): ${message}`, `  → ${remedy}`, output?.replace(/^/gm, '    ')].filter(Boolean).join('\n');
