import { STEPS } from '../../protocol/browsing.js';
import { TEXT } from '../../protocol/documents/schema.js';
import { MAX_LETTER_LENGTH } from '../../protocol/mail.js';

const cardId = { type: 'string' } as const;
const annotations = { destructiveHint: false, openWorldHint: false };

/** The tools that need a session which Sluice holds, and so are of no use to people and outside agents. */
export const TOOLS_OF_RUNS = {
  ask_person: {
    description: 'Ask a person one question, and then end your turn. The answer is your next prompt.',
    annotations,
    arguments: {
      cardId,
      question: { ...TEXT, maxLength: 4000 },
      choices: { type: 'array', items: { ...TEXT, maxLength: 200 }, maxItems: 8 },
    },
    required: ['cardId', 'question'],
  },
  get_brief: {
    description: 'Read your role, the gates of your next move, and the card. Call it before any work on the card.',
    annotations: { readOnlyHint: true, openWorldHint: false },
    arguments: {},
    required: [],
  },
  message_card: {
    description: "Tell the agent of another card, such as SHOP-12, what affects its work. Don't wait for a reply.",
    annotations,
    arguments: { cardId, to: TEXT, text: { ...TEXT, maxLength: MAX_LETTER_LENGTH } },
    required: ['cardId', 'to', 'text'],
  },
  browse: {
    description:
      "Play steps in a browser on this commit's preview, which Sluice starts. The page stays open between calls. " +
      '`value` is: the path to open, the text to fill or wait for, the key to press, a viewport as 390x844, or the ' +
      'caption of a screenshot, which is attached to the card. `on` is an element, as the outline names it ' +
      '(button "Save") or in CSS. If the answer is pending, call again with no steps.',
    annotations,
    arguments: { cardId, steps: STEPS },
    required: ['cardId'],
  },
} as const;

/** What an agent in a person's terminal is shown. */
export const TOOLS_IN_TERMINAL = [
  'get_brief',
  'get_card',
  'update_card',
  'check_gates',
  'move_card',
  'attach_artifact',
  'propose_lesson',
  'split_card',
] as const;
