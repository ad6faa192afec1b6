import { short } from '../text.js';
import { commitGate, machineFault, met, missing, running, type Finding, type Gate } from './gate.js';

const gate = commitGate(
  'Where the board delivers by pull request, the request holds this commit. Sluice pushes it, if a person has said so.',
  ({ card, facts: { forge }, change: { commit } }): Finding => {
    if (!forge) return machineFault("the board's way of delivering was not read.");
    if (!forge.byRequest) return met('The board does not deliver by pull request, so there is none to open.');
    const open = card.pullRequest?.state === 'open' ? card.pullRequest : undefined;
    if (open?.head === commit) return { ...met(`Pull request #${open.number} holds ${short(commit)}.`), commit };

    if (!open && !forge.publishesUnasked && card.mayPublish !== commit) {
      const message = `A person must say that ${short(commit)} may be pushed, and a pull request opened.`;
      const remedy = 'Nothing needs mending. An admin or a member is asked.';
      return { ...missing(message, remedy), waitsFor: 'publish', watch: commit };
    }
    const finding =
      card.request?.commit === commit
        ? running(`Sluice is publishing ${short(commit)}.`, 'Wait. The card moves by itself.')
        : missing(`${short(commit)} is not published yet.`, 'Ask for the move. Sluice then publishes it.');
    return { ...finding, waitsFor: 'ci', opensOnRequest: true };
  },
);

export const published: Gate = { ...gate, needs: { ...gate.needs, forge: true } };
