import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { loadPolicy } from '../../src/app/boards/policy.js';
import { readText } from '../../src/cli/arguments.js';
import { readGenerated } from '../../src/cli/fitness/project.js';
import { valueIn } from '../../src/cli/secret-input.js';
import { readWrittenFile } from '../../src/fitness/commands/written-file.js';
import { Snapshots } from '../../src/infra/git/snapshots.js';
import { declarationsIn } from '../../src/infra/sessions/declarations.js';
import { normalizeText } from '../../src/protocol/documents/yaml.js';
import { loadWorkflow } from '../../src/protocol/workflows/source.js';
import { createRepository, fitnessFile } from '../support/repository.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true }));

const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const SAVES = [
  ['UTF-8 with a mark and CRLF', windows],
  ['UTF-16', (text) => Buffer.from(windows(text), 'utf16le')],
  ['UTF-16, high byte first', (text) => Buffer.from(windows(text), 'utf16le').swap16()],
];
const UNREADABLE = [
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ['UTF-16 with no mark', (text) => Buffer.from(text, 'utf16le')],
];

const POLICY = {
  '.sluice/config.yaml': 'setup: echo café\n',
  'fitness/manifest.yaml': '# Café\nevidence_files: [fitness/a.md]\n',
  'fitness/a.md': fitnessFile({ name: 'menu', command: 'echo café', pattern: 'café' }),
  'fitness/review-triggers.yaml': 'review_triggers:\n  - { name: menu, type: changed_paths, paths: [café/**] }\n',
  'fitness/file_budgets.json': '{ "default_max_lines": 9, "include_roots": ["café"], "extensions": [".js"] }\n',
};
const TOOLS = "providers:\n  - { id: notes, name: Café, sessions: { glob: '~/a/*', fields: { id: id, cwd: cwd } } }\n";

function policyOf(files) {
  const snapshots = new Snapshots(createRepository(scratchFolder(scratch), files));
  return loadPolicy({ paths: Object.keys(files), read: (path) => snapshots.readSaved('main', path) }, '2030-01-01');
}

function toolsOf(saved) {
  const home = scratchFolder(scratch);
  writeFiles(home, { 'sessions/tools.yaml': saved });
  return declarationsIn(home);
}

function fileOf(saved) {
  writeFiles(scratch, { saved });
  return join(scratch, 'saved');
}

describe.each(SAVES)('saved as %s', (_, save) => {
  test("a repository's policy is the same", async () => {
    const policy = await policyOf(Object.fromEntries(Object.entries(POLICY).map(([path, text]) => [path, save(text)])));
    expect(policy.config.setup).toBe('echo café');
    expect(policy).toEqual(await policyOf(POLICY));
  });

  test("a command's file, a report and declared tools are the same", async () => {
    const path = fileOf(save(TOOLS));
    const texts = [await readText(path), readGenerated(path), await readWrittenFile(path, 1000)];
    expect(texts.map(normalizeText)).toEqual([TOOLS, TOOLS, TOOLS]);
    expect(toolsOf(save(TOOLS)).tools.at(-1).name).toBe('Café');
  });
});

describe.each(UNREADABLE)('saved as %s', (_, save) => {
  test.each(Object.keys(POLICY))('%s is refused, and never misread', async (path) => {
    const { message } = await policyOf({ ...POLICY, [path]: save(POLICY[path]) });
    expect(message).toMatch(new RegExp(`^${path}:\\d+: is not UTF-8 text`));
  });

  test("so are a command's file, declared tools and a workflow", async () => {
    await expect(readText(fileOf(save(TOOLS)))).rejects.toThrow('is not UTF-8 text');
    expect(toolsOf(save(TOOLS)).problem).toMatch('is not UTF-8 text');
    const text = save('id: w\nlanes: [{ id: a, name: Café }, { id: b }]').toString();
    expect(loadWorkflow({ name: 'w.yaml', text }, new Map()).message).toMatch('is not UTF-8 text');
  });
});

test('a secret of one line loses what its editor left after it, and one of several only its last line end', () => {
  expect(['a b', 'a b\n', 'a b \r\n', 'a b\n\n  \n'].map(valueIn)).toEqual(Array(4).fill('a b'));
  expect(valueIn('a\nb \n\n')).toBe('a\nb \n');
});
