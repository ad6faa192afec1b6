import type { Card } from '../card.js';
import { linksAmong, troublesOf } from '../graph/linked.js';
import { isReadyFor } from '../graph/span.js';
import { list } from '../text.js';
import { failed, machineFault, met, missing, type Gate } from './gate.js';

export const waitingFor = ({ isPart }: Pick<Card, 'isPart'>, ids: string[]) =>
  `Waits for ${list(ids)}${isPart ? '' : ' to land'}.`;

export const dependencies: Gate = {
  rule: 'Every card that this one depends on has landed. Until then it waits, with nothing for you to mend.',
  needs: { links: [] },
  judge({ card, facts }) {
    const { dependsOn = [] } = card;
    const links = linksAmong(dependsOn, facts.links);
    if (!links) return machineFault('the cards that it depends on were not looked at.');
    const open = links.filter((link) => !isReadyFor(card, link));
    if (open.length === 0)
      return met(
        links.length > 0 ? `${card.isPart ? 'Ready' : 'Landed'}: ${list(dependsOn)}.` : 'It depends on no card.',
      );

    const troubles = troublesOf(open);
    if (!troubles) {
      const finding = missing(
        waitingFor(
          card,
          open.map(({ id }) => id),
        ),
        'There is nothing to mend. Wait.',
      );
      return { ...finding, waitsFor: 'cards' };
    }
    // A card that failed asks a person itself, and so does a sub-card's goal.
    const isUnheard = card.parent === undefined && open.some(({ state }) => state === 'lost');
    return {
      ...failed(`Held: ${troubles}`, 'Wait until a person has mended that, or has removed the dependency.'),
      waitsFor: 'cards',
      waitsAs: isUnheard ? 'lost_dependency' : 'held',
    };
  },
};
