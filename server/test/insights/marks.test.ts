import fc from 'fast-check';
import { figuresOf } from '../../src/app/insights/figures.js';
import { marksOf } from '../../src/app/insights/marks.js';
import { dateOf, dayOf, readPeriod } from '../../src/app/insights/period.js';
import { describeOverBudget, pathsOverBudgetIn } from '../../src/fitness/file-budgets.js';
import { workflowOf } from '../support/catalog.js';
import { PastCard } from '../support/past.js';

const march = (day, time = '10:00') => `2026-03-0${day}T${time}`;
const inDev = () => new PastCard(march(1)).to('todo', 'dev');
const marks = (card, ...kinds) => marksOf(card).filter(({ kind }) => kinds.includes(kind));
const names = (card, kind) => marks(card, kind).map(({ name }) => name);

describe('refusals', () => {
  test('count again only for a new commit, or a new stay', () => {
    const onCommit = (commit) => ({ gate: 'fitness', commit });
    const card = inDev()
      .refused('report', onCommit('a'))
      .refused('report', onCommit('a'))
      .refused('report', onCommit('b'));
    expect(names(card, 'refusal')).toEqual(['report', 'fitness', 'fitness']);
    expect(names(card.to('review', 'dev').refused('report'), 'refusal')).toHaveLength(4);
  });

  test.each(['check', 'ci', 'base', 'person'])('leave out a gate that waits for %s', (waitsFor) => {
    expect(names(inDev().refused('scope', { gate: 'fitness', waitsFor }), 'refusal')).toEqual(['scope']);
  });

  test('blame one gate for one cause', () => {
    const unmet = ['committed', 'scope', 'fitness'].map((gate) => ({ gate, message: 'No worktree yet.' }));
    expect(names(inDev().refused(...unmet), 'refusal')).toEqual(['committed']);
  });

  test('count a wait only when nothing else is in the way', () => {
    const approval = { gate: 'approval', waitsFor: 'approval' };
    expect(names(inDev().refused('review', approval), 'refusal')).toEqual(['review']);
    expect(names(inDev().refused(approval), 'refusal')).toEqual(['approval']);
  });
});

describe('checks', () => {
  const FAILING = { failing: ['unit'] };

  test('are flaky only on the same files, rules and waivers', () => {
    expect(names(inDev().checked('a', FAILING).checked('a').checked('a'), 'flake')).toEqual(['unit']);
    for (const other of [{ tree: 'other' }, { baseTree: 'other' }, { policy: 'other' }, { waived: ['lint'] }]) {
      expect(names(inDev().checked('a', FAILING).checked('a', other), 'flake')).toEqual([]);
    }
  });

  test('are flaky in the merge queue too, where they give no score', () => {
    const card = inDev()
      .checked('a', { ...FAILING, forLanding: true })
      .checked('a', { forLanding: true });
    expect([names(card, 'flake'), names(card, 'score')]).toEqual([['unit'], []]);
  });

  test('name a flaky verify command, unless its pass was reused', () => {
    const failed = () => inDev().verified('a', 'npm test', false);
    expect(names(failed().verified('a', 'npm test'), 'flake')).toEqual(['verify: npm test']);
    expect(names(failed().verified('a', 'npm test', true, { reused: true }), 'flake')).toEqual([]);
  });

  test('name a flaky set-up', () => {
    const card = inDev().evidence('fitness', 'a', 'fail', { waived: [] }, {}).checked('a');
    expect(names(card, 'flake')).toEqual(['set-up']);
  });

  test.each(['fault', 'base_red', 'base_unready'])(
    'that end in %s give no score, no flake and no rework',
    (outcome) => {
      const card = inDev().checked('a', { ...FAILING, outcome });
      expect(marks(card, 'score')).toEqual([]);
      card.checked('a').to('review', 'done');
      expect([names(card, 'flake'), names(card, 'done')]).toEqual([[], ['first_pass']]);
    },
  );

  test('count a file over its budget once for a card', () => {
    const card = inDev()
      .checked('a', { over: ['x.js'] })
      .checked('b', { over: ['x.js', 'a b.js'] });
    expect(names(card, 'overrun')).toEqual(['x.js', 'a b.js']);
  });

  test('read back the paths that the gate wrote', () => {
    const files = fc.array(
      fc.record({ path: fc.string({ minLength: 1 }), lines: fc.nat(), limit: fc.nat(), reason: fc.string() }),
    );
    const isReadBack = (over) =>
      expect(pathsOverBudgetIn(over.map(describeOverBudget).join('\n'))).toEqual(over.map(({ path }) => path));
    fc.assert(fc.property(files, isReadBack), { seed: 1 });
  });

  test('get names that Postgres can hold', () => {
    const command = `a\0b\ud800${'€'.repeat(5000)}`;
    const [name] = names(inDev().verified('a', command, false).verified('a', command), 'flake');
    expect(name).toMatch(/^verify: ab\ufffd€+$/);
    expect(Buffer.byteLength(name)).toBeLessThan(2000);
  });
});

describe('a card that is done', () => {
  test('counts from its first start to its last arrival, and not while it is out again', () => {
    const card = inDev().at(march(2)).to('review', 'done').at(march(3)).to('dev');
    expect(marks(card, 'done')).toEqual([]);
    expect(marks(card.at(march(4)).to('review', 'done'), 'done')).toEqual([
      { kind: 'done', name: 'reworked', day: dayOf(Date.parse('2026-03-04')), value: 3 * 86_400 },
    ]);
  });

  test('has bounced if it left a block for an earlier lane', () => {
    expect(names(inDev().to('blocked', 'dev', 'blocked', 'todo'), 'bounce')).toEqual(['blocked>todo']);
  });

  test('stays so when the last lane changes, and older history goes by the board', () => {
    const card = Object.assign(inDev().to('review', 'done'), { lastLane: 'shipped' });
    expect(names(card, 'done')).toEqual(['first_pass']);
    for (const event of card.events) delete event.finishes;
    expect([names(card, 'done'), names({ ...card, lastLane: 'done' }, 'done')]).toEqual([[], ['first_pass']]);
  });

  test('by a merge by hand has a cost and is out of the flow, but never passed', () => {
    const card = inDev().ran('claude', 1).landed();
    expect([names(card, 'stay'), names(card, 'cost'), names(card, 'done')]).toEqual([[''], ['', 'claude'], []]);
  });

  test('as a goal has no bounce, no cycle time and no cost', () => {
    const goal = Object.assign(inDev().ran('claude', 1).to('backlog', 'done').landed(), { isGoal: true });
    expect(marks(goal, 'bounce', 'done', 'cost')).toEqual([]);
  });
});

describe('a change of the workflow', () => {
  const relocate = (card, to) => card.at(march(5)).tell({ type: 'moved', direction: 'relocated', from: card.lane, to });
  const done = () => inDev().at(march(2)).to('review', 'done');

  test('moves a card in the flow, but neither starts nor bounces it', () => {
    const card = relocate(new PastCard(march(1)), 'ideas')
      .at(march(6))
      .to('todo', 'done');
    expect([names(card, 'stay'), names(card, 'bounce')]).toEqual([['backlog', 'ideas', ''], []]);
    expect(marks(card, 'done')).toMatchObject([{ name: 'first_pass', value: 0 }]);
  });

  test('that renames the last lane changes nothing, for older history too', () => {
    const card = Object.assign(relocate(done(), 'shipped'), { lastLane: 'shipped' });
    for (const event of card.events) delete event.finishes;
    expect(marksOf(card)).toEqual(marksOf(done()));
  });

  test('that adds a lane at the end reopens a card, unless it has landed', () => {
    const reopen = (card) => card.at(march(5)).tell({ type: 'refitted', isReopened: true });
    expect([names(reopen(done()), 'stay'), names(reopen(done()), 'done')]).toEqual([['dev', '', 'done'], []]);
    expect(marksOf(reopen(done().landed()))).toEqual(marksOf(done()));
  });

  test('tells a blocked card where it goes on', () => {
    const card = inDev()
      .to('blocked')
      .tell({ type: 'refitted', handoff: { from: 'todo' } })
      .to('todo');
    expect(names(card, 'bounce')).toEqual([]);
  });
});

describe('cost', () => {
  const costs = (card) =>
    marks(card.landed(), 'cost', 'part_cost', 'unknown_cost').map(({ name, kind, value }) => [name, kind, value]);
  const claim = (role) => ({ type: 'claimed', run: { holder: { role } } });

  test("of an outside agent is unknown, and a person's claim has none", () => {
    expect(costs(inDev().tell(claim('member')))).toEqual([]);
    expect(costs(inDev().ran('claude', 2).tell(claim('agent')))).toEqual([
      ['', 'part_cost', 2],
      ['claude', 'cost', 2],
      ['outside agents', 'unknown_cost', 0],
    ]);
  });

  test('stays within what the sums can hold, whatever an agent reports', () => {
    expect(costs(inDev().ran('claude', 1e25))[0]).toEqual(['', 'cost', 1e9]);
  });

  test('is not put in doubt by a run that could not start, but is by one that crashed', () => {
    expect(costs(inDev().ran('claude', null, 'failed_to_start').ran('claude', 2))[0]).toEqual(['', 'cost', 2]);
    expect(costs(inDev().ran('claude', null, 'crashed').ran('claude', 2))[0]).toEqual(['', 'part_cost', 2]);
  });
});

describe('the flow', () => {
  test('has a card in exactly the place where it ended each day', () => {
    const step = fc.tuple(fc.nat(40), fc.constantFrom('todo', 'dev', 'done', 'blocked', 'archived', 'restored'));
    const holds = (steps) => {
      const card = new PastCard(march(1));
      const [first, ended] = [dayOf(card.now), new Map([[dayOf(card.now), ['backlog']]])];
      let isArchived = false;
      for (const [hours, what] of steps) {
        card.at(card.now + hours * 3_600_000);
        if (what === 'archived' || what === 'restored') {
          card.tell({ type: what });
          isArchived = what === 'archived';
        } else card.to(what);
        ended.set(dayOf(card.now), card.lane === 'done' ? [''] : isArchived ? [] : [card.lane]);
      }
      for (let day = first, place; day < first + 25; day++) {
        place = ended.get(day) ?? place;
        const past = (kind) => marks(card, kind).filter((mark) => mark.day <= day);
        expect(past('stay').flatMap(({ name, value }) => (value > day ? name : []))).toEqual(place);
        expect(past('stay').length - past('leave').length).toBe(place.length);
      }
    };
    fc.assert(fc.property(fc.array(step, { maxLength: 12 }), holds), { seed: 1, numRuns: 40 });
  });

  test('shows a removed lane only while the period has cards in it', () => {
    const sum = (kind, name, point) => ({ kind, name, point, count: 1, total: 0 });
    const sums = [sum('stay', 'qa', -1), sum('leave', 'qa', 2), sum('stay', 'old', -1), sum('leave', 'old', -1)];
    const { flow } = figuresOf(sums, [], readPeriod({ range: '7d' }, Date.parse('2026-03-07')), workflowOf());
    expect(flow.filter(({ removed }) => removed)).toEqual([
      { lane: 'qa', name: 'qa', removed: true, points: [1, 1, 0, 0, 0, 0, 0] },
    ]);
  });
});

describe('a period', () => {
  const now = Date.parse('2026-03-07T23:59:59Z');

  test('ends with today in UTC', () => {
    const { from, to } = readPeriod({ range: ' 13W ' }, now);
    expect([dateOf(from), dateOf(to)]).toEqual(['2025-12-07', '2026-03-07']);
  });

  test.each([
    { range: '8d' },
    { range: 'constructor' },
    { until: '2026-02-30' },
    { until: '2026-13-01' },
    { until: 'today' },
  ])('is refused as %j', (asked) =>
    expect(readPeriod(asked, now)).toMatchObject({
      code: 'invalid',
      message: expect.stringContaining(Object.values(asked)[0]),
    }),
  );

  test('with nothing in it has no rate, no time and no cost', () => {
    expect(figuresOf([], [], readPeriod({}, now), workflowOf())).toMatchObject({
      firstPass: { rate: null },
      cycleTime: { median: null },
      cost: { overall: null },
      fitness: { overall: null },
    });
  });
});
