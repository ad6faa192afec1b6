import { changeNamedBy, HOW_TO_NAME } from '../named-change.js';
import { met, missing, type Gate } from './gate.js';

export const namedChange: Gate = {
  rule: 'The card names the pull request or the branch that is to be reviewed.',
  judge({ card }) {
    const named = changeNamedBy(card);
    if (named) return met(`The card names ${named.name}.`);
    const finding = missing(`The card names nothing to review. ${HOW_TO_NAME}`, 'Whoever wrote the card must name it.');
    return { ...finding, waitsFor: 'person' };
  },
};
