import { Podman } from '../../../server/test/support/engine.js';
import { createRepository } from '../../../server/test/support/repository.js';
import { scratchFolder } from '../../../server/test/support/scratch.js';
import { expectAccessible, expectShown, Visitor } from '../support/visitor';

const podman = new Podman();
const me = new Visitor({ env: podman.env });
afterAll(() => podman.remove());

const field = (name: string | RegExp) => me.page.getByLabel(name, { exact: true });
const expectText = (text: string | RegExp) => expectShown(me.page.getByText(text).first());

test('a new board is given an image, and then limits', async () => {
  const image = podman.image('small', ['bash', 'git']);
  await me.signIn();
  await field(/path or URL/i).fill(createRepository(scratchFolder(me.sluice.folder)));
  await field('Key').fill('BOX');
  await field('Container image').fill('localhost/absent');
  await me.button('Create board').click();
  await expectText('podman pull localhost/absent');
  await field('Container image').fill(` ${image} `);
  await me.button('Create board').click();
  await me.page.waitForURL(/step=checks/);

  await me.open({ key: 'BOX' });
  await me.page.getByRole('link', { name: 'Settings', exact: true }).click();
  await field('Memory (MB)').fill('8');
  await me.button('Save').click();
  await expectText(/container.memory_mb.*64/);
  await expectAccessible(me.page);
  await field('Memory (MB)').fill('256');
  await field('Processors').fill('0.5');
  await me.button('Save').click();
  await expectText(/^Saved$/);

  const { json } = await me.sluice.cli('board', 'show', 'BOX', '--json');
  expect([json.executor, json.settings.container]).toEqual(['container', { image, cpus: 0.5, memory_mb: 256 }]);
});
