import type { MoveResult } from '../../../app/cards/moves.service.js';
import { isUnmet } from '../../../protocol/gates/gate.js';
import { list } from '../../../protocol/text.js';
import { query } from '../../client.js';
import { GATE } from '../../commands/card-fields.js';
import { Failure } from '../../output.js';
import { write } from '../reading.js';
import { Picker } from '../ui/picker.js';
import { Prompt } from '../ui/prompt.js';
import { Sheet } from '../ui/sheet.js';
import type { Shell } from '../ui/shell.js';
import type { Card } from './card.js';
import { gateList } from './gates.js';

const MOVE = `outcome lane requestId unmet { ${GATE} }`;
const AWAIT_MOVE = `query ($id: String!, $requestId: Int!) { result: awaitMove(cardId: $id, requestId: $requestId) { ${MOVE} } }`;

function showVerdict(shell: Shell, { id, nameOf }: Card, { outcome, lane, unmet }: MoveResult, mayOpen: boolean): void {
  const title = `Refused. ${id} stays in ${nameOf(lane)}`;
  const text = (width: number) => gateList(unmet, width);
  if (outcome === 'moved') shell.tell(`${id} is in ${nameOf(lane)}.`);
  else if (mayOpen) shell.open(new Sheet(shell, { title, text }));
  else shell.tell(`${title}. Unmet: ${list(unmet.map(({ gate }) => gate))}.`, 'bad');
}

/** Checks may take minutes, in which the person goes on to other things. */
async function follow(shell: Shell, card: Card, pending: MoveResult): Promise<void> {
  shell.tell(`${card.id} waits for its checks.`, 'plain');
  let move = pending;
  while (move.outcome === 'pending') move = await query(AWAIT_MOVE, { id: card.id, requestId: move.requestId });
  shell.forgetNews();
  showVerdict(shell, card, move, !shell.isAsking);
}

async function move(shell: Shell, card: Card, to: string, reason?: string): Promise<void> {
  const result = await write<MoveResult>(
    '$id: String!, $from: String!, $to: String!, $reason: String',
    'moveCard(cardId: $id, from: $from, targetColumnId: $to, reason: $reason, wait: false)',
    { id: card.id, from: card.lane, to, reason },
    `... on Move { ${MOVE} }`,
  );
  if (result.outcome === 'pending') void shell.attempt(() => follow(shell, card, result));
  else showVerdict(shell, card, result, true);
}

export function pickMove(shell: Shell, card: Card): void {
  const { id, moves, gates, nameOf } = card;
  if (moves.length === 0) throw new Failure('conflict', `${id} has no lane to move to.`);
  const unmet = gates.filter(isUnmet).map(({ gate }) => gate);
  const forward = unmet.length > 0 ? `unmet: ${list(unmet)}` : 'its gates are met';
  const askWhy = (to: string) =>
    shell.open(
      new Prompt(shell, { title: `Why does ${id} go to ${nameOf(to)}?`, send: (why) => move(shell, card, to, why) }),
    );
  const choices = moves
    .toSorted((one, other) => Number(one.needsReason) - Number(other.needsReason))
    .map(({ to, needsReason }) => ({
      name: nameOf(to),
      note: needsReason ? 'needs a reason' : forward,
      run: () => (needsReason ? askWhy(to) : move(shell, card, to)),
    }));
  shell.open(new Picker(shell, `Move ${id} from ${nameOf(card.lane)} to`, choices));
}
