// What the endurance section asks of a server. Each function sets its scene, and answers one that does a share of the work.
import { must, TestBoard } from '../server/test/support/board.js';
import { CLIENTS } from '../server/test/support/clients.js';
import { deliver } from '../server/test/support/delivery.js';
import { bareRepository } from '../server/test/support/landing.js';
import { fitnessFile } from '../server/test/support/repository.js';
import { PLAN, REPORT, STORY } from '../server/test/support/sample.js';
import { DILIGENT, isFinished, move, scene, update } from '../server/test/support/scenes.js';
import { reclaim } from '../server/test/support/worktrees.js';

const MOVERS = 16;
const CARDS_AT_ONCE = 6;

const times = (count, make) => Promise.all(Array.from({ length: count }, make));

/** Half go over MCP and half over GraphQL. */
export async function prepareMoves(sluice) {
  const board = await TestBoard.create(sluice);
  const movers = await times(MOVERS, async (_, n) => ({
    id: await board.card({ story: STORY }),
    client: new CLIENTS[n % 2 ? 'mcp' : 'graphql'](sluice.url, board.person.token),
    made: 0,
  }));
  let made = 0;
  const keepMoving = async (mover, total) => {
    while (made < total) {
      made++;
      await must(mover.client.move(mover.id, mover.made++ % 2 ? 'backlog' : 'todo', { reason: 'Enduring.' }));
    }
  };
  return (total) => Promise.all(movers.map((mover) => keepMoving(mover, total)));
}

/** Its tests are shell scripts, so that the time goes to Sluice and not to starting Node. */
const PROJECT = {
  'check.sh': 'set -e\nfor file in test/*.test.sh; do . "./$file"; done\n',
  'test/check.test.sh': 'test -f check.sh\n',
  'fitness/tests.md': fitnessFile({ name: 'unit_tests', command: 'sh check.sh', hard_gate: true }),
};

const commits = (command) => ({ run: `card=\${PWD##*/}; ${command} && git add --all && git commit -m "$card"` });
const [TEST, CODE] = ['echo "test -f $card.txt" > test/$card.test.sh', 'echo $card > $card.txt'];
const HAND_IN = [update({ report: REPORT }), move('review')];
const DRAFT = { write: 'draft.txt', text: 'Never committed.\n' };

const SCRIPT = [
  { title: 'Is sent back', ...scene('dev', [commits(TEST), ...HAND_IN], [commits(CODE), ...HAND_IN]) },
  { title: 'Fails', ...scene('dev', [DRAFT, { fail: 'The agent broke.' }]) },
  { title: 'Is stopped', ...scene('dev', [DRAFT, update({ comment: 'At work.' }), { run: 'exec sleep 600' }]) },
  scene('todo', [
    update({ plan: { ...PLAN, paths: ['**'], verify: [{ criterion: 'AC1', command: 'sh check.sh' }] } }),
    move('dev'),
  ]),
  scene('dev', [{ stream: 'word ', times: 200 }, commits(`${TEST} && ${CODE}`), ...HAND_IN]),
  ...DILIGENT.filter(({ lane }) => !['todo', 'dev'].includes(lane)),
];

const PATIENCE_SECONDS = 600;

async function lands({ sluice, person }, id) {
  await sluice.until(id, isFinished, PATIENCE_SECONDS);
  await must(deliver(person, id));
  await sluice.until(id, (card) => card.delivery?.state === 'landed', PATIENCE_SECONDS);
}

const givenUp =
  (condition) =>
  async ({ sluice, person }, id) => {
    await sluice.until(id, condition, PATIENCE_SECONDS);
    await must(person.steer('stop', id));
    await must(person.steer('archive', id));
  };

const FATES = {
  Lands: lands,
  Fails: givenUp((card) => card.runs.some(({ state }) => state === 'crashed')),
  'Is sent back': lands,
  'Is stopped': givenUp((card) => card.history.some(({ text }) => text.includes('At work.'))),
};

/** One card in 21 is in the sandbox, which as an odd number gives it every fate. */
const SANDBOXED = 21;

export async function prepareRuns(sluice) {
  const boardIn = (executor) =>
    TestBoard.create(sluice, {
      ...{ executor, script: SCRIPT, maxRuns: CARDS_AT_ONCE, repo: bareRepository(sluice, PROJECT).repo },
      settings: { scheduling: { avoid_overlaps: false } },
    });
  const [host, sandbox] = [await boardIn('host'), await boardIn('sandbox')];
  const titles = Object.keys(FATES);
  const count = async () => (await sluice.sql('SELECT count(*)::int FROM "Run"'))[0].count;
  let cards = 0;
  return async (total) => {
    await times(CARDS_AT_ONCE, async () => {
      while ((await count()) < total) {
        const [board, title] = [cards % SANDBOXED ? host : sandbox, titles[cards++ % titles.length]];
        await FATES[title](board, await board.card({ title }));
      }
    });
    // By itself, a finished card's worktree would stay for a week.
    for (const { person, key } of [host, sandbox]) await must(reclaim(person, key));
  };
}
