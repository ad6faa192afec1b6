// Times a landing from the order to the card's being landed, less the time that the checks' own commands took.
import { must, TestBoard } from '../server/test/support/board.js';
import { deliver, deliveryOnce, hasLanded, land } from '../server/test/support/delivery.js';
import { bareRepository, featureInDone } from '../server/test/support/landing.js';
import { git } from '../server/test/support/repository.js';
import { scratchFolder } from '../server/test/support/scratch.js';
import { commandTime } from './gates.js';
import { median, report } from './measure.js';
import { checkoutOf } from './repositories.js';

async function cardsInDone(board, count) {
  const ids = [];
  while (ids.length < count) ids.push((await featureInDone(board, `f${ids.length}`)).id);
  return ids;
}

const commandsOfLanding = async (sluice, id) => commandTime((await sluice.owner.evidence(id)).slice(-2));

/** Every card but the first finds that the base has moved, so its checks really run. */
async function oneAtATime(sluice, count, where) {
  const checkout = checkoutOf(sluice, count);
  const repo = where === 'bare' ? scratchFolder(sluice.folder) : checkout;
  if (where === 'bare') git(checkout, 'clone', '--bare', '.', repo);
  const board = await TestBoard.create(sluice, { repo });
  const [first, ...others] = await cardsInDone(board, count > 5_000 ? 4 : 10);
  await land(board, first);
  const overheads = [];
  for (const id of others) {
    const began = performance.now();
    await land(board, id);
    overheads.push(performance.now() - began - (await commandsOfLanding(sluice, id)));
  }
  report(`landing overhead, ${count.toLocaleString('en')} files, ${where}`, `p50 ${median(overheads).toFixed(0)} ms`);
}

async function wholeQueue(sluice, count) {
  const board = await TestBoard.create(sluice, { repo: bareRepository(sluice).repo });
  const [first, ...others] = await cardsInDone(board, count + 1);
  await land(board, first);
  const began = performance.now();
  for (const id of others) await must(deliver(board.person, id));
  for (const id of others) await deliveryOnce(board.person, id, hasLanded);
  let overhead = performance.now() - began;
  for (const id of others) overhead -= await commandsOfLanding(sluice, id);
  report(`landing overhead, a queue of ${count}`, `${(overhead / count).toFixed(0)} ms a card`);
}

export async function benchLanding(sluice) {
  await oneAtATime(sluice, 5_000, 'bare');
  await oneAtATime(sluice, 5_000, 'checkout');
  await oneAtATime(sluice, 50_000, 'checkout');
  for (const count of [5, 50]) await wholeQueue(sluice, count);
}
