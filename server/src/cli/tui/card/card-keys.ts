import { write } from '../reading.js';
import { paragraphs, wrap } from '../ui/line.js';
import { Prompt } from '../ui/prompt.js';
import { Sheet } from '../ui/sheet.js';
import type { Shell } from '../ui/shell.js';
import { bind, quiet, type Bindings } from '../ui/view.js';
import type { Workspace } from '../workspace.js';
import { descriptionLines, standingLines } from './card-text.js';
import { readCard, type Brief, type Card } from './card.js';
import { answer, land } from './consent.js';
import { showDiff } from './diff.js';
import { pickMove } from './moves.js';

const ANSWERS: Partial<Record<string, string>> = {
  permission: 'answer',
  question: 'answer',
  approval: 'approve',
  plan_approval: 'approve',
};

const STEERING = {
  stop: { what: 'This ends its run or claim, and cancels its pending move and its delivery.', done: 'is stopped' },
  retry: { what: 'This resets its caps, and sets it going.', done: 'is set going' },
};

function steer(shell: Shell, card: Card, verb: keyof typeof STEERING): void {
  const { id, title, attention } = card;
  const run = async () => {
    await write('$id: String!', `${verb}Card(cardId: $id)`, { id });
    shell.tell(`${id} ${STEERING[verb].done}.`);
  };
  const text = (width: number) =>
    paragraphs(
      wrap(title, width, 'strong'),
      standingLines(card, width),
      // An outsider's text is started only where it can be read.
      attention?.reason === 'imported' && descriptionLines(card, width),
      wrap(STEERING[verb].what, width),
    );
  shell.ask(
    new Sheet(shell, { title: `${verb === 'stop' ? 'Stop' : 'Retry'} ${id}?`, text, consent: bind('y', verb, run) }),
  );
}

function comment(shell: Shell, id: string): void {
  const send = async (text: string) => {
    await write('$id: String!, $fields: JSON', 'updateCard(cardId: $id, fields: $fields)', {
      id,
      fields: { comment: text },
    });
    shell.tell(`Commented on ${id}.`);
  };
  shell.open(new Prompt(shell, { title: `Comment on ${id}`, send }));
}

/**
 * The same keys act on a card wherever it is shown. Each reads the card afresh, and the server decides. What was last
 * seen of the card only picks the keys that are worth a place at the foot of the screen.
 */
export function cardKeys(workspace: Workspace, { id, attention, delivery }: Partial<Brief> & { id: string }): Bindings {
  const { shell } = workspace;
  const diff = () => showDiff(shell, id);
  if (!workspace.mayActOn(id)) return [bind('d', 'diff', diff)];

  const on = (act: (shell: Shell, card: Card) => unknown) => async () => act(shell, await readCard(id));
  const asked = ANSWERS[attention?.reason ?? ''];
  const isStuck = attention?.needsPerson === true && !asked && attention.reason !== 'blocked';
  const mayLand = delivery?.state === 'ready' || delivery?.state === 'published';
  return [
    bind('a', asked ?? 'approve or answer', on(answer), !asked),
    bind('L', 'land', on(land), !mayLand),
    bind(
      'r',
      'retry',
      on((_, card) => steer(shell, card, 'retry')),
      !isStuck,
    ),
    bind('m', 'move', on(pickMove)),
    bind('c', 'comment', () => comment(shell, id)),
    quiet(
      's',
      'stop',
      on((_, card) => steer(shell, card, 'stop')),
    ),
    quiet('d', 'diff', diff),
  ];
}
