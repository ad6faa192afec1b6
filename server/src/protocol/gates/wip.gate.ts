import { failed, machineFault, met, type Gate } from './gate.js';

export const wip: Gate = {
  rule: 'The next lane has room.',
  judge({ to, facts: { occupancy } }) {
    if (to.wipLimit === null) return met(`${to.name} has no limit.`);
    if (occupancy === undefined) return machineFault(`the cards in ${to.name} were not counted.`);
    if (occupancy < to.wipLimit) return met(`${to.name} holds ${occupancy} of ${to.wipLimit}.`);
    const message = `${to.name} is full: it holds ${occupancy}, and its limit is ${to.wipLimit}.`;
    return { ...failed(message, `Wait until a card leaves ${to.name}.`), waitsFor: 'room' };
  },
};
