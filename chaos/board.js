import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { must, TestBoard } from '../server/test/support/board.js';
import { Receiver } from '../server/test/support/receiver.js';
import { ANYWHERE, APPROVAL, PLAN, REPORT, SAMPLE, STORY } from '../server/test/support/sample.js';
import { move, scene, update } from '../server/test/support/scenes.js';
import { DRAFTS } from './drafts.js';

export const RUN_SLOTS = 3;

/** Each card adds a file that bears its id, and a test that the file is there. So no two conflict as they land. */
const OWN = '$(basename "$PWD")';
const plan = {
  ...PLAN,
  paths: ['src/**', 'test/**', `${DRAFTS}/**`],
  verify: [{ criterion: 'AC1', command: 'for own in test/*.sh; do . "$own" || exit 1; done' }],
};
/** These run side by side in Dev. The cards that an agent plans overlap, and so take turns. */
export const PLANNED = { story: STORY, plan: { ...plan, ...ANYWHERE } };

/** Each agent in Dev leaves a file that no other could write again, and dawdles before it commits. */
const work = {
  if: `! git cat-file -e HEAD:src/${OWN}`,
  steps: [
    { run: `mkdir -p ${DRAFTS} && mktemp ${DRAFTS}/XXXXXXXXXX` },
    { pause: 1.5 },
    { run: `touch src/${OWN} && echo "test -e src/${OWN}" > test/${OWN}.sh` },
    { run: 'git add --all && git commit --message "Add a file"' },
  ],
};

/** Told that something is missing, it does the lane's work again. */
const persistently = (lane, ...steps) => scene(lane, steps, steps, steps);

const SCRIPT = [
  persistently('backlog', update({ story: STORY }), move('todo')),
  persistently('todo', update({ plan }), move('dev')),
  persistently('dev', work, update({ report: REPORT }), move('review')),
  persistently('review', update({ review: APPROVAL }), move('done')),
  persistently('done', update({ summary: SAMPLE.summary })),
];

export async function createBoard(target, witness, executor) {
  const script = join(target.folder, 'script.yaml');
  writeFileSync(script, JSON.stringify(SCRIPT));
  const operation = `mutation ($command: String!, $args: [String!]) {
    addAgent(id: "scripted", command: $command, args: $args) { ... on Agent { id } ... on Refusal { code message } } }`;
  const args = [fileURLToPath(new URL('agent.js', import.meta.url)), script, String(witness.port)];
  await must(target.owner.request(operation, { command: process.execPath, args }));

  // The caps are the defaults. Only the waits between retries are shorter.
  return TestBoard.create(target, {
    agent: 'scripted',
    executor,
    maxRuns: RUN_SLOTS,
    settings: { supervision: { retry_seconds: 0.1 }, delivery: { start: 'land' } },
  });
}

export async function subscribe(target, board) {
  const receiver = await Receiver.start();
  const operation = `mutation ($key: String!, $url: String!) {
    addWebhook(boardId: $key, url: $url, events: ["delivery.landed"], allowPrivate: true) { ... on Refusal { code message } } }`;
  await must(target.owner.request(operation, { key: board.key, url: receiver.url }));
  return receiver;
}
