import { boardKeyOf } from '../../../protocol/actor.js';
import { isUnmet } from '../../../protocol/gates/gate.js';
import { short } from '../../../protocol/text.js';
import { diffOf } from '../../commands/card-diff.js';
import { Failure } from '../../output.js';
import { read, write } from '../reading.js';
import { paragraphs, verbatim, wrap } from '../ui/line.js';
import { Prompt } from '../ui/prompt.js';
import { Sheet } from '../ui/sheet.js';
import type { Shell } from '../ui/shell.js';
import { bind } from '../ui/view.js';
import { planLines, questionLines } from './card-text.js';
import type { Card } from './card.js';
import { showDiff } from './diff.js';

// Each answer names the question, revision or commit that its sheet showed. The server refuses it for any other.

const DIGITS = 9;
const REPOSITORY = 'query ($id: String!) { result: repositoryOf(cardId: $id) { landsIn base deliversBy } }';
const METHOD = 'query ($key: String!) { result: board(key: $key) { delivery { method } } }';

async function termsOf(id: string): Promise<string> {
  const [{ landsIn, base, deliversBy }, { delivery }] = await Promise.all([
    read<{ landsIn: string; base: string; deliversBy: string }>(REPOSITORY, { id }),
    read<{ delivery: { method: string } }>(METHOD, { key: boardKeyOf(id) }),
  ]);
  const verb = delivery.method === 'squash' ? 'squashes' : 'merges';
  const way = deliversBy === 'pull_request' ? ', through its pull request' : '';
  return `Landing ${verb} it into ${base} of ${landsIn}${way}, once the checks pass on the result. That is final.`;
}

function answerQuestion(shell: Shell, id: string, question: NonNullable<Card['question']>): void {
  const send = async (text: string, done = `Answered ${id}.`) => {
    await write(
      '$id: String!, $questionId: Int!, $text: String!',
      'answerCard(cardId: $id, questionId: $questionId, answer: $text)',
      { id, questionId: question.id, text },
    );
    shell.tell(done);
  };
  const text = (width: number) => questionLines(question, width);
  if (question.kind === 'permission') {
    const consent = bind('y', 'allow', () => send('allow', `Allowed, for ${id}.`));
    const answers = [bind('n', 'deny', () => send('deny', `Denied, for ${id}.`))];
    shell.ask(new Sheet(shell, { title: `${id} asks permission`, text, consent, answers }));
    return;
  }
  const answers = (question.choices ?? [])
    .slice(0, DIGITS)
    .map((choice, index) => bind(`${index + 1}`, 'choose', () => send(choice), index > 0));
  const typed = async (answer: string) => {
    await send(answer);
    shell.close(sheet);
  };
  const type = () => shell.open(new Prompt(shell, { title: `Your answer to ${id}`, send: typed }));
  const sheet = new Sheet(shell, {
    title: `${id} asks`,
    text,
    answers,
    asides: [bind('enter a', 'type an answer', type)],
  });
  shell.ask(sheet);
}

function approvePlan(shell: Shell, card: Card): void {
  const { id, revision, title } = card;
  const declared = '$id: String!, $revision: Int!';
  const approve = async () => {
    await write(declared, 'approvePlan(cardId: $id, revision: $revision)', { id, revision });
    shell.tell(`Approved the plan of ${id}.`);
  };
  const send = async (note: string) => {
    const call = 'requestPlanChanges(cardId: $id, revision: $revision, note: $note)';
    await write(`${declared}, $note: String!`, call, { id, revision, note });
    shell.tell(`Asked for changes to the plan of ${id}.`);
  };
  const object = () => shell.open(new Prompt(shell, { title: `What should change in the plan of ${id}?`, send }));
  shell.ask(
    new Sheet(shell, {
      title: `Approve revision ${revision} of the plan of ${id}?`,
      text: (width) => paragraphs(wrap(title, width, 'strong'), planLines(card, width)),
      answers: [bind('y', 'approve', approve), bind('c', 'ask for changes', object)],
    }),
  );
}

async function approveCommit(shell: Shell, { id, title, gates }: Card, why: string): Promise<void> {
  const judged = gates.find(({ gate }) => gate === 'committed')?.commit;
  const [changes, terms] = await Promise.all([diffOf(id, { commit: judged, stat: true }), termsOf(id)]);
  if (!changes.value) throw new Failure('conflict', changes.text);
  const { commit } = changes.value;
  const approve = (land: boolean) => async () => {
    await write(
      '$id: String!, $commit: String!, $land: Boolean!',
      'approveCard(cardId: $id, commit: $commit, land: $land)',
      { id, commit, land },
    );
    shell.tell(`Approved ${short(commit)} of ${id}${land ? ', to land when it is Done' : ''}.`);
  };
  shell.ask(
    new Sheet(shell, {
      title: `Approve ${short(commit)} of ${id}?`,
      text: (width) =>
        paragraphs(
          wrap(title, width, 'strong'),
          wrap(why, width),
          wrap(terms, width, 'muted'),
          verbatim(changes.text, width),
        ),
      answers: [bind('y', 'approve', approve(false)), bind('L', 'approve and land', approve(true))],
      asides: [bind('d', 'diff', () => showDiff(shell, id, commit))],
    }),
  );
}

/** Whatever the card asks of a person: an answer, or approval of its plan or its commit. */
export async function answer(shell: Shell, card: Card): Promise<void> {
  const gate = card.gates.filter(isUnmet).find(({ waitsFor }) => waitsFor?.endsWith('approval'));
  if (card.question) answerQuestion(shell, card.id, card.question);
  else if (gate?.waitsFor === 'plan_approval') approvePlan(shell, card);
  else if (gate) await approveCommit(shell, card, gate.message);
  else throw new Failure('conflict', `${card.id} asks for no answer and no approval.`);
}

export async function land(
  shell: Shell,
  { id, title, goals, provenCommit: commit, nameOf, lane }: Card,
): Promise<void> {
  if (!goals.includes('land'))
    throw new Failure('conflict', `${id} has nothing to land now. It is in ${nameOf(lane)}.`);
  const terms = await termsOf(id);
  const order = async () => {
    await write('$id: String!, $commit: String', 'landCard(cardId: $id, commit: $commit)', { id, commit });
    shell.tell(`${id} is in the merge queue.`);
  };
  shell.ask(
    new Sheet(shell, {
      title: `Land ${commit ? `${short(commit)} of ` : ''}${id}?`,
      text: (width) => paragraphs(wrap(title, width, 'strong'), wrap(terms, width)),
      consent: bind('y', 'land', order),
      asides: [bind('d', 'diff', () => showDiff(shell, id, commit ?? undefined))],
    }),
  );
}
