import { SYSTEM } from '../../src/protocol/actor.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { actor, slotFor, World } from './world.js';

export const person = actor('person', 'member');
export const crash = { kind: 'crashed', cause: 'Boom.' };

/** A card whose refiner is queued. */
export function queued(settings = {}) {
  const world = new World({ manual: false, settings });
  world.submit(SYSTEM, advanceCard);
  return world;
}

/** Waits out any hold, and offers the run a slot. */
export function start(world, limits?) {
  world.now = Math.max(world.now, world.card.run.hold?.until ?? 0);
  return world.submit(SYSTEM, slotFor(world.card.run.id, limits));
}

export function running(settings = {}) {
  const world = queued(settings);
  start(world);
  return world;
}

export const tell = (world, command, ...rest) => world.submit(SYSTEM, command(world.card.run.id, ...rest));
export const endings = ({ log }) => log.flatMap(({ event }) => (event.type === 'run_ended' ? event.ending : []));
