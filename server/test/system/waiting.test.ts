import { must, TestBoard } from '../support/board.js';
import { needsPerson, scene } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start({ SLUICE_MAX_AGENTS: '1' })));
afterAll(() => sluice.remove());

const FOR_EVER = { pause: 3600 };

const waitsForSlot = ({ activity }) => activity.endsWith('waits for a run slot');

test('a card says so while every agent that the server allows waits for a person', async () => {
  const script = [scene('backlog', [{ say: 'Per order?' }], [FOR_EVER])];
  const [one, other] = [await TestBoard.create(sluice, { script }), await TestBoard.create(sluice, { script })];
  const asking = await one.card();
  await sluice.until(asking, needsPerson);
  const id = await other.card();
  await sluice.until(id, ({ activity }) => activity?.includes('SLUICE_MAX_AGENTS'), 20);

  await sluice.cli('card', 'answer', asking, 'Yes.');
  await sluice.until(id, waitsForSlot, 20);

  await must(one.person.steer('stop', asking));
  expect((await sluice.until(id, needsPerson)).attention.reason).toBe('question');
  await must(other.person.steer('stop', id));
});

test("a card that only waits its turn no longer blames the day's budget", async () => {
  const script = [scene('backlog', [{ spend: { tokens: 10, usd: 5 } }, FOR_EVER])];
  const board = await TestBoard.create(sluice, { script, settings: { budgets: { day: { usd: 4 } } } });
  await sluice.until(await board.card(), needsPerson);
  const second = await board.card();
  expect((await sluice.until(second, needsPerson)).attention.reason).toBe('day_budget');

  await sluice.cli('board', 'set', board.key, 'budgets.day.usd=100');

  expect(await sluice.until(second, waitsForSlot, 20)).toMatchObject({ attention: null, runs: [{ state: 'queued' }] });
});
