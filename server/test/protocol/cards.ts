import { SYSTEM } from '../../src/protocol/actor.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { createCard } from '../../src/protocol/commands/create.command.js';
import { followLinks } from '../../src/protocol/commands/depend.command.js';
import { stepsOfSplit } from '../../src/protocol/commands/goal.command.js';
import { unbornCard } from '../../src/protocol/evolve.js';
import { linksOf } from '../../src/protocol/graph/links.js';
import { denyCycleIn } from '../../src/protocol/graph/rewiring.js';
import { readSplit, retiredBy } from '../../src/protocol/graph/split.js';
import { needsPerson } from '../../src/protocol/inbox.js';
import { waitsFor } from '../../src/protocol/jobs.js';
import { READY } from '../support/scenes.js';
import { actor, slotFor, World } from './world.js';

const person = actor('max', 'member');

/** A board's cards in memory. T-1 is there from the start, with no story. */
export class Cards extends World {
  constructor(options) {
    super({ manual: false, ...options });
    this.others = { 'T-1': this.card };
  }

  get = (id) => this.others[id];
  unborn = (ahead = 0) => unbornCard('T', Object.keys(this.others).length + 1 + ahead, { actor: person, now: 0 });

  on(target, by, command) {
    this.card = this.get(target) ?? target;
    const answer = this.submit(by, command);
    if (this.card.version > 0) this.others[this.card.id] = this.card;
    return answer;
  }

  add(fields = READY, by = person) {
    this.on(this.unborn(), by, createCard({ title: 'A card', ...fields }));
    return this.card.id;
  }

  /** All that the server does by itself, short of playing a run. */
  settle() {
    for (let before; before !== JSON.stringify(this.others);) {
      before = JSON.stringify(this.others);
      for (const id of Object.keys(this.others)) {
        if (waitsFor(this.get(id)) === 'cards') this.on(id, SYSTEM, followLinks);
        if (this.get(id).due) this.on(id, SYSTEM, advanceCard);
      }
    }
    return this;
  }

  set(id, state) {
    this.others[id] = { ...this.get(id), run: null, due: false, attention: null, ...state };
    return this.settle();
  }

  land = (id, unproven = null) => this.set(id, { lane: 'done', delivery: { commit: 'c', landing: { unproven } } });

  /** The actor of the card's queued run, once it has started. */
  start(id) {
    this.on(id, SYSTEM, slotFor(this.get(id).run.id));
    return { ...this.get(id).run.holder, boardKey: 'T', cardId: id };
  }

  split(id, fields, { by = person, landBy } = {}) {
    const [goal, split] = [this.get(id), readSplit({ fields })];
    const all = Object.values(this.others);
    const retiring = all.filter((one) => [one.id, one.parent].some((name) => retiredBy(split).includes(name)));
    const dependants = all.filter(
      (one) => !retiring.includes(one) && retiring.some((old) => one.dependsOn?.includes(old.id)),
    );
    const cycle = denyCycleIn(goal, split, { retiring, dependants }, new Map(all.map((one) => [one.id, linksOf(one)])));
    if (cycle) return cycle;
    const unborn = split.cards.map((_, place) => this.unborn(place));
    for (const [card, command] of stepsOfSplit({ goal, split, unborn, retiring, dependants, landBy })) {
      const refusal = this.on(card, by, command);
      if (refusal) return refusal;
    }
    return void this.settle();
  }

  says = (id) => this.get(id).attention?.message;
  asks = () => Object.keys(this.others).filter((id) => !this.get(id).archived && needsPerson(this.get(id).attention));
  lanes = () => Object.values(this.others).map(({ lane }) => lane);
}
