// The arguments of every operation and tool. They are those of the tests of roles, but for the rows below: there a
// refusal is enough, or a call may be left to wait, and here the work itself is to be timed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../../server/test/support/board.js';
import { GraphqlClient } from '../../server/test/support/clients.js';
import { deliveryOnce, hasLanded } from '../../server/test/support/delivery.js';
import { connectForge } from '../../server/test/support/forges/gitea.js';
import { startGitLab } from '../../server/test/support/forges/gitlab.js';
import { featureInDone } from '../../server/test/support/landing.js';
import { Latch } from '../../server/test/support/latch.js';
import { calling, Replies } from '../../server/test/support/own-agent.js';
import { CART_CARD, scriptWithQa, webShop } from '../../server/test/support/preview.js';
import { OPERATIONS, TOOLS } from '../../server/test/support/roles/table.js';
import { DEFAULT_WORKFLOW } from '../../server/test/support/sample.js';
import { ROOT } from '../../server/test/support/scratch.js';
import { openTerminal } from '../../server/test/support/terminals.js';

export const KANDEV = join(ROOT, 'server/test/support/kandev.yaml');

const LANES = `query ($key: String!, $filter: CardFilter) { board(key: $key) { lanes(filter: $filter) { id count total
  page(first: 25) { nextCursor cards { id title rank priority labels activity assignee { name } } } } } }`;

const read = (stage, query) => must(stage.sluice.owner.request(query));
const onBoard = (more) => (stage) => ({ boardId: stage.key, ...more });

/** Only the first call for a stage does the work. */
export function once(make) {
  const made = new WeakMap();
  return (stage) => made.get(stage) ?? made.set(stage, make(stage)).get(stage);
}

export const mockForge = once(async (stage) => {
  const forge = await startGitLab({ from: stage.board.repo });
  stage.mocks.push(forge);
  return forge;
});

export const mockModel = once(async (stage) => {
  const model = new Replies();
  await model.start();
  stage.mocks.push(model);
  return model;
});

async function aForge(stage) {
  const { address, token } = await mockForge(stage);
  return { boardId: stage.key, forge: { ...address, token } };
}

async function disconnect(stage) {
  const forge = await stage.sluice.sql('SELECT FROM "ForgeConnection"');
  if (forge.length > 0) await stage.do('disconnectForge', { boardId: stage.key });
}

const connected = (argumentsFor, options) => [
  async (stage) => {
    await must(connectForge(stage.sluice.owner, stage.key, (await aForge(stage)).forge));
    return argumentsFor(stage);
  },
  { afterwards: disconnect, ...options },
];

const done = async (stage) => ({ cardId: (await featureInDone(stage.board, stage.fresh('feature'))).id });
const published = (card) => card.pullRequest && !card.order;
const waitFor =
  (condition) =>
  (stage, { cardId }) =>
    deliveryOnce(stage.sluice.owner, cardId, condition);

const askForPlans = (stage, plan_approval) =>
  read(
    stage,
    `mutation { configureBoard(key: "${stage.key}", settings: { plan_approval: ${plan_approval} }) { __typename } }`,
  );

const planned = (more) => [
  async (stage) => {
    await askForPlans(stage, true);
    const cardId = await stage.board.cardInTodo();
    await stage.board.person.move(cardId, 'dev');
    return { cardId, ...more };
  },
  { afterwards: (stage) => askForPlans(stage, false) },
];

const worktree = once(async (stage) => {
  const { id } = await stage.board.cardBuilt();
  await stage.do('stopCard', { cardId: id });
  return id;
});

const newFile = async (stage) => ({ cardId: await worktree(stage), path: stage.fresh('notes-') });

async function aFile(stage) {
  const file = await newFile(stage);
  await stage.do('createFile', file);
  return file;
}

const newRepository = (stage) => ({ boardId: stage.key, repo: stage.away.repo, name: stage.fresh('repo') });

async function aRepository(stage) {
  const { name } = await stage.do('addRepository', newRepository(stage), { fields: '... on Repository { name }' });
  return { key: `${stage.key}/${name}` };
}

const dropRepository = (stage, { key, name }) => stage.do('removeRepository', { key: key ?? `${stage.key}/${name}` });

/** Starts an agent that tells its token and waits. Returns a client with that token. */
async function toldBy(stage, start) {
  const [latch, file] = [await Latch.create(), join(stage.sluice.shared, stage.fresh())];
  const cardId = await start(`echo $SLUICE_TOKEN > ${file}; ${latch.command}`);
  await latch.reached();
  return { cardId, client: new GraphqlClient(stage.sluice.url, readFileSync(file, 'utf8').trim()) };
}

export const inTerminal = once((stage) =>
  toldBy(stage, async (line) => {
    await stage.do('addAgent', {
      yaml: JSON.stringify({ id: 'chat', command: 'sh', args: ['-c', ''], terminal: { args: ['-c', line] } }),
    });
    const cardId = await stage.card();
    await must(openTerminal(stage.sluice.owner, { kind: 'agent', agent: 'chat', cardId }));
    return cardId;
  }),
);

/** On a board of its own, since it needs a web shop. */
const inQa = once((stage) =>
  toldBy(stage, async (run) => {
    const board = await TestBoard.create(stage.sluice, { files: webShop(), script: scriptWithQa([{ run }]) });
    return board.card(CART_CARD);
  }),
);

const LESSON = [
  async (stage) => {
    const { id } = await stage.board.cardInDev();
    await stage.board.builder.move(id, 'review');
    return { cardId: id, text: stage.fresh('Lesson ') };
  },
  { as: ({ board }) => ({ client: board.builder }) },
];

const landed = ({ board }) => ({ cardId: board.samples.landed });
const cards = (more) => [onBoard(more)];
const lanes = (filter) => [({ key }) => ({ key, filter }), { query: LANES }];

/** A row is `[argumentsFor, options]`. What follows a comma in its name marks one more way to call the operation. */
const FOR_TIMING = {
  query: {
    'audit, since a day': [onBoard({ since: new Date().toISOString().slice(0, 10) })],
    'board, by a word': lanes({ query: 'gift' }),
    'board, by a label': lanes({ labels: ['area-3'] }),
    'board, archived': lanes({ archived: true }),
    'card, landed': [landed],
    'cards, in Done': cards({ lane: 'done' }),
    'cards, by a word that none has': cards({ query: 'zebra' }),
    'cards, by a label that none has': cards({ filter: { labels: ['zebra'] } }),
    'cards, urgent': cards({ filter: { priorities: ['urgent'] } }),
    'cards, by assignee': cards({ filter: { assignee: 'someone' } }),
    'cards, needing a person': cards({ filter: { needsPerson: true } }),
    convertKandev: [({ key }) => ({ key, text: readFileSync(KANDEV, 'utf8') })],
    'dashboard, 52 weeks': [onBoard({ range: '52w' })],
    forge: connected(onBoard()),
    'latestAudit, denials': [onBoard({ decision: 'deny' })],
    receipt: [landed],
  },
  mutation: {
    addRepository: [newRepository, { afterwards: dropRepository }],
    approvePlan: planned(),
    cancelDelivery: [
      async (stage) => {
        const { cardId } = await OPERATIONS.mutation.splitCard[1](stage);
        await stage.do('splitCard', { cardId, yaml: '{ cards: [{ title: One }, { title: Two }] }', land: true });
        return { cardId };
      },
    ],
    changeWorkflow: [
      async (stage) => ({
        key: stage.key,
        workflowYaml: DEFAULT_WORKFLOW.replace('name: Dev', `name: ${stage.fresh('Dev ')}`),
        ...(await read(stage, `{ boardWorkflow(key: "${stage.key}") { revision } }`)),
      }),
    ],
    configureForge: connected(onBoard({ pollSeconds: 600 })),
    configureRepository: [
      async (stage) => ({ ...(await aRepository(stage)), deliverBy: 'push' }),
      { afterwards: dropRepository },
    ],
    connectForge: [aForge, { afterwards: disconnect }],
    createFile: [newFile],
    deleteFile: [aFile],
    disconnectForge: connected(onBoard()),
    importIssues: connected(async (stage) => {
      const number = await (await mockForge(stage)).openIssue({ title: 'An issue' });
      return { boardId: stage.key, issues: [String(number)] };
    }),
    landCard: [done, { afterwards: waitFor(hasLanded) }],
    proposeLesson: LESSON,
    publishCard: connected(done, {
      async afterwards(stage, { cardId }) {
        await waitFor(published)(stage, { cardId });
        await stage.do('archiveCard', { cardId });
        await disconnect(stage);
      },
    }),
    // Counting again goes on behind the answer, and would be timed as part of whatever came next.
    recountDashboard: [onBoard(), { isLast: true }],
    removeRepository: [aRepository],
    renameFile: [async (stage) => ({ ...(await aFile(stage)), to: stage.fresh('renamed-') })],
    replanGoal: [
      async (stage) => {
        const args = await OPERATIONS.mutation.splitCard[1](stage);
        await stage.do('splitCard', args);
        await SCENES.mutation.retryCard.argumentsFor(stage);
        return { cardId: args.cardId };
      },
      {
        async afterwards(stage, { cardId }) {
          await stage.do('stopCard', { cardId });
          await SCENES.mutation.retryCard.afterwards(stage);
        },
      },
    ],
    requestPlanChanges: planned({ note: 'Shorter.' }),
    saveFile: [
      async (stage) => {
        const { cardId, path } = await aFile(stage);
        const { version } = await read(stage, `{ worktreeFile(cardId: "${cardId}", path: "${path}") { version } }`);
        return { cardId, path, text: 'Notes', replaces: version };
      },
    ],
    setUpForgeWebhook: connected(onBoard({ byHand: true })),
    testAgentModel: [
      async (stage) => {
        const model = await mockModel(stage);
        model.give(calling(['plan', { steps: [{ content: 'Say hello' }] }]));
        return { choice: { api: 'compatible', model: 'mock', endpoint: `${model.url}/v1` } };
      },
    ],
  },
  subscription: {},
  tool: {
    // A run may ask once in a turn, and send ten messages. Nobody answers, so the run stays as it is for the other rows.
    ask_person: [TOOLS.ask_person[1], { rounds: 1 }],
    message_card: [TOOLS.message_card[1], { rounds: 10 }],
    browse: [
      async (stage) => ({ cardId: (await inQa(stage)).cardId, steps: [{ do: 'open', value: '/' }] }),
      { as: inQa },
    ],
    get_brief: [() => ({}), { as: inTerminal }],
    propose_lesson: LESSON,
    'search_cards, by a word that none has': cards({ query: 'zebra' }),
  },
};

/** By kind and then name: `{ who, argumentsFor, afterwards, answers, as, query, rounds, isLast }`. */
export const SCENES = Object.fromEntries(
  Object.entries({ ...OPERATIONS, tool: TOOLS }).map(([kind, table]) => {
    const rows = Object.entries(table).map(([name, [who, argumentsFor, options]]) => [
      name,
      { who, argumentsFor, ...options },
    ]);
    const own = Object.entries(FOR_TIMING[kind]).map(([name, [argumentsFor, options]]) => [
      name,
      { who: table[name.split(',')[0]][0], argumentsFor, ...options },
    ]);
    return [kind, Object.fromEntries([...rows, ...own])];
  }),
);
