import { checkMarks } from './check.marks.js';
import { costMarks } from './cost.marks.js';
import type { History, Mark } from './history.js';
import { journeyMarks } from './journey.marks.js';
import { refusalMarks } from './refusal.marks.js';

/** All that a card adds to the dashboard. It depends on the card's own history alone, so it can be worked out again. */
export const marksOf = (history: History): Mark[] => [
  ...journeyMarks(history),
  ...refusalMarks(history),
  ...checkMarks(history),
  ...costMarks(history),
];
