import { denyTool } from '../authority.js';
import { isOutOfPlay, type Card } from '../card.js';
import { MAX_LETTERS, type Letter } from '../mail.js';
import { conflict, forbidden, invalid, type Refusal } from '../refusal.js';
import type { Specialist } from '../specialist.js';
import { accept, refuse, type Command, type Situation } from './command.js';

// How a run speaks to a person, and to the run of another card.

export const denyAllButRuns = (tool: Specialist['tools'][number], situation: Situation) =>
  situation.actor.role === 'run' ? denyTool(tool, situation) : forbidden(`Only a run may use ${tool}.`);

/** The run gives up its slot at once. The answer is its next prompt. */
export const askPerson = (text: string, choices?: string[]): Command => ({
  decide(situation) {
    const { card } = situation;
    const refusal = denyAllButRuns('ask_person', situation) ?? denyAsking(card);
    if (refusal) return refuse('question', refusal);
    return accept({ type: 'asked', question: { id: card.version + 1, kind: 'question', text, choices, answer: null } });
  },
});

function denyAsking({ run, request }: Card): Refusal | undefined {
  if (request) return conflict('Your move is pending, and may take the card on before anyone answers. End your turn.');
  if (run?.question?.kind === 'question') return conflict('You have asked already. End your turn to get the answer.');
  return run?.parked ? conflict('A person has yet to answer your permission request. Ask after that.') : undefined;
}

/** The sender's half. `to` is undefined if the sender's board has no such card. */
export const sendLetter = (to: Card | undefined, text: string): Command => ({
  decide(situation) {
    const refusal = denyAllButRuns('message_card', situation) ?? denySending(situation.card, to);
    return refusal ? refuse('message', refusal) : accept({ type: 'mail_sent', to: to?.id ?? '', text });
  },
});

function denySending({ id, boardKey, lettersSent = 0 }: Card, to: Card | undefined): Refusal | undefined {
  if (to?.boardKey !== boardKey || to.id === id)
    return invalid(`\`to\` must be another card of the board ${boardKey}.`);
  if (isOutOfPlay(to)) return conflict(`${to.id} is closed, and no agent will read this.`);
  if (lettersSent < MAX_LETTERS) return undefined;
  return conflict(`This card has sent its ${MAX_LETTERS} messages. Go on with your own work, or ask a person.`);
}

export const receiveLetter = (letter: Letter): Command<undefined> => ({
  decide: () => accept({ type: 'mail_received', letter }),
});
