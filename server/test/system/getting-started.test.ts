import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { omit } from 'es-toolkit';
import { everyNode } from '../support/docs.js';
import { createRepository, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { DILIGENT, isFinished } from '../support/scenes.js';
import { ROOT } from '../support/scratch.js';
import { CLI, Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

/** As a project is before it has heard of Sluice. */
const UNCHECKED = {
  ...omit(SHOP, ['fitness/tests.md']),
  'package.json': '{ "type": "module", "scripts": { "test": "node test/all.js" } }\n',
};

test('the commands of Getting started take a card from its title to a verified landing', async () => {
  const { HOME, PATH } = sluice.env;
  const [bin, shop, script] = ['bin', 'code/shop', 'agent/script.yaml'].map((path) => join(HOME, path));
  for (const folder of [bin, shop, join(script, '..')]) mkdirSync(folder, { recursive: true });
  symlinkSync(CLI, join(bin, 'sluice'));
  createRepository(shop, UNCHECKED);
  writeFileSync(script, JSON.stringify(DILIGENT));
  const scripted = [process.execPath, join(ROOT, 'server/dist/agent/scripted/main.js'), script];
  await sluice.cli('agent', 'add', 'scripted', '--', ...scripted);

  const env = { ...sluice.env, PATH: `${bin}:${PATH}` };
  const play = ({ value }) =>
    promisify(execFile)('bash', ['-ec', value.replace('--agent claude', '--agent scripted')], { cwd: HOME, env });
  const [create, ...afterwards] = everyNode('code').filter(({ meta }) => meta === 'played');
  await play(create);
  expect((await sluice.until('SHOP-1', (card) => isFinished(card) || card.attention)).attention).toBeNull();
  for (const block of afterwards) await play(block);

  expect(readFileSync(join(shop, 'src/discount.js'), 'utf8')).toBe(GOOD_CHANGE['src/discount.js']);
  expect(readFileSync(join(HOME, 'receipt.json'), 'utf8')).toContain('payload');
});
