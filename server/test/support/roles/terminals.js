import { must } from '../board.js';
import { closeTerminal, openTerminal, terminalsOf } from '../terminals.js';
import { ADMINS, CARD_READERS } from './callers.js';

// The rows of table.js that concern terminals. Only its opener may use one, so the other admins stand for everyone else.

const OPENER = 'admin account';

async function theTerminal(stage) {
  stage.terminal ??= await must(openTerminal(stage.callers[OPENER], { cardId: await stage.card() }));
  return { id: stage.terminal.id };
}

const ofTheOpener = (more, options) => [
  [OPENER],
  async (stage) => ({ ...(await theTerminal(stage)), ...more }),
  { hides: true, ...options },
];

async function closeAll({ callers }, cardId) {
  for (const client of ADMINS.map((name) => callers[name]))
    for (const { id } of await terminalsOf(client, cardId)) await closeTerminal(client, id);
}

async function aSpare(stage, caller) {
  if (!caller) return theTerminal(stage);
  return { id: (await must(openTerminal(stage.callers[caller], { cardId: stage.resting }))).id };
}

export const TERMINALS = {
  queries: { terminals: [CARD_READERS, ({ cardId }) => ({ cardId })] },
  mutations: {
    closeTerminal: [[OPENER], aSpare, { hides: true }],
    openTerminal: [
      ADMINS,
      ({ resting }) => ({ input: { kind: 'shell', cardId: resting } }),
      { afterwards: (stage) => closeAll(stage, stage.resting) },
    ],
    resizeTerminal: ofTheOpener({ cols: 100, rows: 30 }),
    typeInTerminal: ofTheOpener({ keys: ' ' }),
  },
  subscriptions: { terminalOutput: ofTheOpener() },
};
