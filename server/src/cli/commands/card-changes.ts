import type { Command } from 'commander';
import type { CardView } from '../../app/cards/card.reader.js';
import type { GateView } from '../../app/cards/card.views.js';
import type { MoveResult } from '../../app/cards/moves.service.js';
import type { Handover } from '../../app/cards/workplaces.js';
import { readText } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output } from '../output.js';
import { CARD, GATE } from './card-fields.js';

interface Fields {
  title?: string;
  description?: string;
  priority?: string;
  label?: string[];
  comment?: string;
}

export const CARD_RESULT = `{ ... on Card { ${CARD} } ${REFUSAL} }`;
const MOVE = `outcome lane requestId unmet { ${GATE} }`;

async function sourceOf(file: string | undefined, { label: labels, ...fields }: Fields) {
  const yaml = file === undefined ? undefined : await readText(file);
  return { yaml, fileName: file === '-' ? 'stdin' : file, fields: { ...fields, labels } };
}

function showChanged(card: CardView): void {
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

export const steerCard = (mutation: 'stopCard' | 'retryCard') => async (id: string) => {
  showChanged(await mutate(`mutation ($id: String!) { result: ${mutation}(cardId: $id) ${CARD_RESULT} }`, { id }));
};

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

export async function moveCard(id: string, lane: string, { reason }: { reason?: string }): Promise<void> {
  const began = Date.now();
  let move = await mutate<MoveResult>(
    `mutation ($id: String!, $lane: String!, $reason: String) {
      result: moveCard(cardId: $id, targetColumnId: $lane, reason: $reason, wait: false) { ... on Move { ${MOVE} } ${REFUSAL} }
    }`,
    { id, lane, reason },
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
  if (unmet.length === 1 && unmet[0]?.gate === 'approval' && process.env.SLUICE_TOKEN === undefined) {
    output.note(`\nTo approve it: sluice card approve ${name}`);
  }
}

const describeGate = ({ gate, state, message, remedy, output }: GateView) =>
  [`✗ ${gate} (${state}): ${message}`, `  → ${remedy}`, output?.replace(/^/gm, '    ')].filter(Boolean).join('\n');
