import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { laidOver, launchOf, readAgent } from '../../src/protocol/agent.js';
import { parseYaml } from '../../src/protocol/documents/yaml.js';
import { ROOT } from '../support/scratch.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const shipped = (id: string) => readAgent(parseYaml(read(`specialists/agents/${id}.yaml`), id));

test('the system tests run the versions that the shipped agents pin', () => {
  const { dependencies } = JSON.parse(read('server/test/system/agents/package.json'));
  const pinned = ['claude', 'codex', 'gemini', 'opencode', 'qwen'].map((id) => shipped(id).package);
  expect(pinned.sort()).toEqual(Object.entries(dependencies).map((pair) => pair.join('@')));
});

test('a model and a token are filled in as they are', () => {
  const circumstances = { model: '-$& x', token: '$1' };
  expect(launchOf(shipped('gemini'), circumstances).args).toEqual(['--acp', '--model=-$& x']);
  expect(launchOf(shipped('gemini'), { ...circumstances, model: null }).args).toEqual(['--acp']);
  expect(launchOf(shipped('opencode'), circumstances).env.OPENCODE_SERVER_PASSWORD).toBe('$1');
});

test("an added agent keeps the shipped one's findings, but its package only with its command", () => {
  const gemini = shipped('gemini');
  const same = laidOver(gemini, { id: 'gemini', command: 'gemini', env: ['MINE'] });
  expect(same).toEqual({ ...gemini, env: [...gemini.env, 'MINE'] });

  const other = laidOver(gemini, { id: 'gemini', command: '/opt/gemini', args: [] });
  expect(other).toMatchObject({ args: [], variables: gemini.variables, guarded: gemini.guarded });
  expect(other.package).toBeUndefined();
});

test.each([
  [{ package: 'thing@latest' }, 'package'],
  [{ package: '--global@1.0.0' }, 'package'],
  [{ state: ['.config/thing'] }, 'must start with /, ~ or a $VARIABLE'],
  [{ model_args: ['--model'] }, 'must hold {model}'],
  [{ failures: { usage_limit: ['('] } }, 'is not a regular expression'],
])('%j is refused', (fields, words) => {
  expect(readAgent({ value: { id: 'a', command: 'a', ...fields } }).message).toContain(words);
});
