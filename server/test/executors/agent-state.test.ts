import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stateOf } from '../../src/infra/executors/sandbox/agent-state.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const folder = scratchFolder();
afterAll(() => rmSync(folder, { recursive: true }));

test("no empty file is made that would hide the user's own from Gemini CLI", () => {
  const agent = { id: 'a', command: 'a', state: ['$TOP/.gemini'], guarded: ['$TOP/.gemini/.env'] };
  writeFiles(folder, { '.env': 'GEMINI_API_KEY=made-up' });

  expect(() => stateOf(agent, { TOP: folder })).toThrow(`would hide ${folder}/.env`);
  expect(readdirSync(join(folder, '.gemini'))).toEqual([]);

  writeFiles(folder, { '.gemini/.env': 'GEMINI_API_KEY=made-up' });
  expect(stateOf(agent, { TOP: folder })).toMatchObject([{ right: 'write' }, { right: 'read' }]);
});
