import { rmSync } from 'node:fs';
import { grep } from '../../src/agent/builtin/tools/find.js';
import { Guard } from '../../src/agent/builtin/tools/guard.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const cwd = scratchFolder();
afterAll(() => rmSync(cwd, { recursive: true }));

test('a search shows no part of a guarded line that holds a carriage return', async () => {
  writeFiles(cwd, { 'a.txt': 'wage 71\rbonus 1\n', 'pay.txt': 'wage 72\rbonus 2\n' });
  const place = { cwd, guard: await Guard.over(cwd, ['read pay.txt']), signal: new AbortController().signal };
  const { run } = await grep.prepare({ pattern: 'wage' }, place);
  expect(await run()).toEqual({ text: 'a.txt:1:wage 71\nbonus 1' });
});
