import { linksAmong, troublesOf } from '../graph/linked.js';
import { progressOfSpan } from '../graph/span.js';
import { failed, machineFault, met, missing, type Gate } from './gate.js';

export const progressOfGoal = (landed: number, all: number) => `${landed} of ${all} sub-cards landed.`;

export const subCards: Gate = {
  rule: 'Each sub-card has landed, with its own proof.',
  needs: { links: [] },
  judge({ card, facts }) {
    if (!card.subCards?.length) return missing('The card has no sub-cards.', 'Only a goal goes through this gate.');
    const links = linksAmong(card.subCards, facts.links);
    if (!links) return machineFault('its sub-cards were not looked at.');
    const landed = links.filter(({ state }) => state === 'landed').length;
    const progress = card.spans ? progressOfSpan(links) : progressOfGoal(landed, links.length);
    if (landed === links.length) return met(progress);

    const troubles = troublesOf(links);
    if (!troubles) {
      const asking = links.find(({ asks }) => asks !== undefined);
      const message = asking ? `${progress} ${asking.id} waits for a person: ${asking.asks}` : progress;
      const waitsAs = asking ? 'sub_card_asks' : 'sub_cards';
      return { ...missing(message, 'Wait for the rest.'), waitsFor: 'cards', waitsAs };
    }
    const remedy = links.some(({ state }) => state === 'unproven')
      ? 'What has landed cannot be replaced. An admin may waive this gate.'
      : 'A person can mend that, or give the goal a new plan.';
    return { ...failed(`${progress} ${troubles}`, remedy), waitsFor: 'cards', waitsAs: 'replan' };
  },
};
