import { writeFileSync } from 'node:fs';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { deliveryOnce } from '../../../server/test/support/delivery.js';
import { bareRepository, feature, planFor, setHook, trailersOn } from '../../../server/test/support/landing.js';
import { DEFAULT_WORKFLOW, PLAN } from '../../../server/test/support/sample.js';
import { build, DILIGENT, move, scene, update } from '../../../server/test/support/scenes.js';
import { expectAccessible, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

const scenesOf = (repository, name) =>
  [
    scene('todo', [update({ plan: { ...PLAN, ...planFor(name) } }), move('dev')]),
    scene('dev', [...build(feature(name)), move('review')]),
  ].map((one) => ({ ...one, title: `Discount codes (${repository})` }));

test('a card over two repositories lands in neither until both are proven, and a partial landing is resumed', async () => {
  const { page, sluice } = visitor;
  const [shop, api] = [bareRepository(sluice), bareRepository(sluice)];
  const gate = `${sluice.shared}/go`;
  const script = [...scenesOf('api', 'rules'), ...scenesOf('site', 'field'), ...DILIGENT];
  const workflowYaml = DEFAULT_WORKFLOW.replace('specialist: done-reporter', '');
  const board = await TestBoard.create(sluice, { script, workflowYaml });
  for (const [name, { repo }] of Object.entries({ api, site: shop })) {
    await must((await sluice.cli('repo', 'add', board.key, repo, '--name', name, '--json')).json);
  }
  const [whole, first, second] = [1, 2, 3].map((number) => `${board.key}-${number}`);
  const part = (name) => visitor.section('Repositories').getByRole('listitem', { name });

  await visitor.open(board);
  await page.keyboard.press('c');
  await page.getByLabel('Title').fill('Discount codes');
  await page.getByLabel('Repository', { exact: true }).selectOption('api');
  await page.getByRole('checkbox', { name: 'site' }).check();
  await visitor.button('Create card').click();
  await expectShown(part('site').getByText(`Waits for ${first}.`));
  await visitor.button('Land all when ready…').click();
  await visitor.button('Land all').click();

  // The second repository's server turns every push away, until it is mended.
  setHook(shop.repo, 'pre-receive', `test -e ${gate} || { echo "Closed for the release."; exit 1; }`);
  const held = await deliveryOnce(board.person, first, ({ order }) => order?.wait);
  expect(held.order.wait).toBe(`The parts of ${whole} land together, and ${second} must be proven first.`);
  await sluice.until(whole, ({ attention }) => attention.message.startsWith('Partly'));
  await expectShown(visitor.panel.getByText('Partly landed: in api, and not yet in site.').first());
  await expectShown(part('site').getByText('Closed for the release.'));
  expect([trailersOn(api.repo), trailersOn(shop.repo)]).toEqual([[first], []]);
  await expectAccessible(page);

  const events = await sluice.sql(
    `SELECT "cardId" || ' ' || coalesce(data->>'to', type) AS what FROM "Event" ORDER BY id`,
  );
  const order = [`${first} done`, `${second} run_started`, `${second} done`, `${first} landed`];
  expect([...new Set(events.map(({ what }) => what).filter((what) => order.includes(what)))]).toEqual(order);
  const [prompt] = await sluice.owner.transcript(`${second}.1`);
  expect(prompt.text).toMatch(new RegExp(`${first}, in api:[^]*\\+export const rules = 1;`));

  writeFileSync(gate, '');
  expect((await sluice.cli('card', 'land', whole, '--wait')).code).toBe(0);
  await sluice.until(whole, ({ lane }) => lane === 'done');
  expect([trailersOn(api.repo), trailersOn(shop.repo)]).toEqual([[first], [second]]);
  expect((await sluice.cli('card', 'diff', whole, '--stat')).stdout).toMatch(
    new RegExp(`^# api: ${first}\\n[^]*src/rules.js[^]*# site: ${second}\\n[^]*src/field.js`),
  );

  await page.goto(`${sluice.url}/?view=review&board=${board.key}&card=${whole}`);
  await expectShown(page.getByText('export const rules'));
  await page.getByRole('navigation', { name: 'Repositories' }).getByText('site').click();
  await expectShown(page.getByText('export const field'));
});
