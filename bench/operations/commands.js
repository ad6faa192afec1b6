// Every command of the CLI as a whole process, with `--json`, in a small repository.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { programFor } from '../../server/dist/cli/program.js';
import { storeSession } from '../../server/test/support/adoption.js';
import { must, TestBoard } from '../../server/test/support/board.js';
import { webShop } from '../../server/test/support/preview.js';
import { Receiver } from '../../server/test/support/receiver.js';
import { createRepository, SHOP } from '../../server/test/support/repository.js';
import { DEFAULT_WORKFLOW } from '../../server/test/support/sample.js';
import { scratchFolder } from '../../server/test/support/scratch.js';
import { Reporter } from '../../server/test/support/sessions.js';
import { openTerminal } from '../../server/test/support/terminals.js';
import { LINES, NOT_HERE } from './command-lines.js';
import { requireRows } from './comparison.js';
import { inTerminal, KANDEV, mockForge, mockModel, once, SCENES } from './scenes.js';

const ROUNDS = 2;

const project = once(({ sluice }) =>
  createRepository(scratchFolder(sluice.folder), {
    ...SHOP,
    'fitness/file_budgets.json': JSON.stringify({
      default_max_lines: 400,
      include_roots: ['src'],
      extensions: ['.js'],
    }),
    'fitness/review-triggers.yaml': 'review_triggers: [{ name: core, type: changed_paths, paths: ["src/**"] }]',
    'fitness/release-triggers.yaml': 'release_triggers: [{ name: nothing_built, type: manifest_missing }]',
  }),
);

const fileOf = (textFor) =>
  once(async (stage) => {
    const path = join(stage.sluice.folder, stage.fresh('file'));
    writeFileSync(path, await textFor(stage));
    return path;
  });

const receiver = once(async () => (await Receiver.start()).url);
const shop = once((stage) => TestBoard.create(stage.sluice, { files: webShop() }));

async function newHook(stage) {
  const hook = { name: stage.fresh(), url: await receiver(stage), events: ['card.archived'], allowPrivate: true };
  await stage.do('addWebhook', { boardId: stage.key, ...hook });
  return hook.name;
}

const PROPS = {
  key: ({ key }) => key,
  card: ({ cardId }) => cardId,
  resting: ({ resting }) => resting,
  repo: ({ board }) => board.repo,
  fresh: (stage) => stage.fresh(),
  kandev: () => KANDEV,
  workflow: fileOf(() => DEFAULT_WORKFLOW),
  split: fileOf(() => 'cards: [{ title: One }, { title: Two }]'),
  manifest: fileOf(() => '{ "artifacts": [{ "kind": "tarball", "path": "shop.tgz" }] }'),
  receiptFile: fileOf(async ({ sluice, board }) => (await sluice.cli('card', 'receipt', board.samples.landed)).stdout),
  keyFile: fileOf(async ({ sluice }) => (await sluice.cli('key')).stdout),
  chat: (stage) => inTerminal(stage).then(() => 'chat'),
  shop: async (stage) => (await (await shop(stage)).cardInDev()).id,
  terminal: async ({ sluice, resting }) => (await must(openTerminal(sluice.owner, { cardId: resting }))).id,
  session: ({ sluice, board }) => storeSession(sluice.env.HOME, board.repo, 'main'),
  hooks: ({ sluice }) => sluice.cli('hooks', 'install', 'claude').then(() => 'claude'),
  model: async (stage) => `${(await mockModel(stage)).url}/v1`,
  forgeUrl: async (stage) => (await mockForge(stage)).url,
  forgeToken: async (stage) => (await mockForge(stage)).token,
  receiver,
  async reported(stage) {
    const id = `${stage.fresh('session-')}-of-the-bench`;
    await (await Reporter.of(stage.sluice.owner)).event(id, 'SessionStart');
    return id;
  },
  // A board takes only so many, so all rows but the one that removes a webhook share theirs.
  hook: once(newHook),
  newHook,
};

const leavesOf = ({ commands }) =>
  commands.flatMap((command) =>
    command.commands.length > 0 ? leavesOf(command).map((rest) => `${command.name()} ${rest}`) : command.name(),
  );

export async function commandTrials() {
  requireRows('command', leavesOf(await programFor([])), { ...LINES, ...NOT_HERE });
  const bareNode = ({ sluice }) => promisify(execFile)(process.execPath, ['-e', ''], { env: sluice.env });
  return [
    {
      title: 'reference: bare Node start',
      rounds: 5,
      play: (stage, timed) => timed(() => bareNode(stage)).then(() => ''),
    },
    ...Object.entries(LINES).map(([name, row]) => trialOf(name, ...[row].flat())),
  ];
}

const trialOf = (name, line, { input = '', code = 0 } = {}) => ({
  title: `sluice ${name}${code === 1 ? ' (refused)' : ''}`,
  rounds: ROUNDS,
  async play(stage, timed) {
    const { fill, clear } = await setScene(stage, line + input);
    const words = ['--json', ...name.split(',')[0].split(' '), ...line.split(' ').map(fill).filter(Boolean)];
    const options = { cwd: project(stage), input: fill(input) };
    const ran = await timed(() => stage.sluice.cli(...words, options));
    if (![code].flat().includes(ran.code)) throw new Error(`${words.join(' ')}\n${ran.stdout}${ran.stderr}`);
    await clear();
    return ran.stdout;
  },
});

const PLACE = /\{(\w+)(?:\.(\w+))?\}/g;

async function setScene(stage, text) {
  const values = new Map();
  const sceneOf = (name) => SCENES.mutation[name] ?? SCENES.query[name];
  const isProp = (name, argument) => !argument && name in PROPS;
  const used = [];
  for (const [, name, argument] of text.matchAll(PLACE)) {
    if (values.has(name)) continue;
    if (!isProp(name, argument)) used.push(name);
    values.set(name, await (isProp(name, argument) ? PROPS[name](stage) : sceneOf(name).argumentsFor(stage, 'owner')));
  }
  return {
    fill: (word) =>
      word.replace(PLACE, (_, name, argument) =>
        isProp(name, argument) ? values.get(name) : (values.get(name)[argument] ?? ''),
      ),
    async clear() {
      for (const name of used) await sceneOf(name).afterwards?.(stage, values.get(name));
    },
  };
}
