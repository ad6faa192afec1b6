import { PastCard } from './past.js';

const [HOUR, DAY] = [3_600_000, 86_400_000];

const DIMENSIONS = {
  tests: [40, 'unit_tests', 'e2e_checkout'],
  code_quality: [25, 'eslint', 'typecheck', 'dead_code'],
  security: [20, 'npm_audit', 'secrets_scan'],
  performance: [15, 'bundle_size', 'query_budget'],
};
const METRICS = Object.values(DIMENSIONS).flatMap(([, ...metrics]) => metrics);
const GATES = ['report', 'scope', 'committed', 'plan', 'story', 'wip'];
const VERBS = ['Show', 'Validate', 'Cache', 'Export', 'Retry', 'Translate', 'Round'];
const THINGS = [
  'discount codes at the checkout',
  'the order history',
  'gift cards',
  'tax by region',
  'failed payments',
];

export const LONG_FILES = [
  'src/checkout.js',
  'src/cart/totals.js',
  'src/orders/history.js',
  'src/payments/provider.js',
];

/**
 * Made-up cards, begun evenly over the year up to now, each with some twenty events and several runs and pieces of
 * evidence. The same count always gives the same stories.
 */
export function* busyYear(count, now = Date.now()) {
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const chance = (share) => random() < share;
  const pick = (choices) => choices[Math.floor(random() ** 2 * choices.length)];

  function* steps(card, number, skill) {
    const agent = pick(['claude', 'codex', 'gemini']);
    const price = (usd) =>
      agent === 'gemini' || (agent === 'codex' && chance(0.01))
        ? null
        : usd * (0.3 + random()) * (agent === 'claude' ? 1.4 : 1);
    const check = (commit, more) => card.checked(commit, { dimensions: DIMENSIONS, ...more });
    const write = () =>
      card.tell({ type: 'edited', heading: {}, sections: { report: { summary: 'What was done. '.repeat(20) } } });

    yield 90;
    if (chance(0.06)) return card.archive();
    card.ran(agent, price(0.2)).to('todo').ran(agent, price(0.4));
    write();
    yield 30;
    for (let round = 0; round === 0 || chance(0.3 - 0.2 * skill); round++) {
      card.to('dev').ran(agent, price(2.5));
      write();
      yield 40;
      if (chance(0.05)) {
        card.to('blocked');
        yield 120;
        card.to(...(chance(0.3) ? ['todo', 'dev'] : ['dev']));
      }
      while (chance(0.3)) card.refused(pick(GATES));
      let commit = `${number}.${round}`;
      if (chance(0.35 - 0.2 * skill)) {
        const isFlaky = chance(0.2);
        const over = !isFlaky && chance(0.3) ? [pick(LONG_FILES)] : [];
        check(commit, { failing: isFlaky ? ['e2e_checkout', pick(METRICS)] : ['unit_tests', pick(METRICS)], over });
        card.refused({ gate: 'fitness', commit });
        if (!isFlaky) commit += '+';
      }
      check(commit, { failing: chance(0.1 + 0.3 * skill) ? ['bundle_size'] : [] });
      card
        .verified(commit, 'npm test')
        .to('review')
        .ran('claude', 0.2 + random());
      yield 24;
    }
    card.to('done').tell({ type: 'delivery_ordered', order: { goal: 'land', by: { name: 'Sluice' } } });
    yield 4;
    check(`${number} joined`, { forLanding: true }).landed();
  }

  for (let number = 0; number < count; number++) {
    const skill = number / count;
    const card = new PastCard(now - (1 - skill) * 365 * DAY, `${pick(VERBS)} ${pick(THINGS)}`);
    for (const hours of steps(card, number, skill)) {
      const season = 1 + 0.4 * Math.sin(card.now / (9 * DAY));
      card.at(card.now + hours * HOUR * season * -Math.log(random()));
      if (card.now > now) break;
    }
    yield card;
  }
}
