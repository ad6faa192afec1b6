import { CookieClient, PASSWORD } from '../accounts.js';
import { must } from '../board.js';
import { fitnessFile, UNIT_TESTS } from '../repository.js';
import { writeFiles } from '../scratch.js';
import {
  ACCOUNTS,
  ADMINS,
  ADMINS_OF_ANY,
  ANY_PERSON,
  ANY_TOKEN,
  BOARD_READERS,
  CARD_READERS,
  PEOPLE,
  SERVER_ADMINS,
  TEAM,
} from './callers.js';
import { MODEL } from './model.js';
import { SESSIONS } from './sessions.js';
import { TERMINALS } from './terminals.js';
import { CHANGED as path, FOR_ADMINS, FOR_THE_BOARD, LOG } from './stage.js';

// Who may do what. A row is `[who, argumentsFor, options]`, and everyone else must be refused. `argumentsFor(stage,
// caller)` makes arguments with which the call succeeds. It is called anew for each allowed caller, and once, with no
// caller, for all the others. The options are:
//   hides: those refused may be told that there is no such thing
//   afterwards: puts the stage back
//   answers: the refusal that even an allowed call gets, for a reason other than who asks

const none = () => ({});
const theKey = ({ key }) => ({ key });
const theBoard = ({ key }) => ({ boardId: key });
const theCard = ({ cardId }) => ({ cardId });
const theRun = ({ cardId }) => ({ runId: `${cardId}.1` });
const newCard = async (stage) => ({ cardId: await stage.card() });
const after = (mutation, args) => async (stage) => ({ cardId: await stage.cardAfter(mutation, args), ...args });
const plus = (base, more) => async (stage, caller) => ({ ...(await base(stage, caller)), ...more });

const WORKERS = [...TEAM, 'agent token', 'run'];
const WAIVER = { name: 'scope', reason: 'Agreed.' };

const workable = async (stage, caller) => ({ cardId: await stage.cardFor(caller) });
const answerIfAsked = ({ sluice, cardId }) => sluice.owner.answer(cardId, 'Because.');
const draft = (stage) => ({
  cardId: stage.built.id,
  id: stage.fresh('draft-id-'),
  path,
  line: 1,
  side: 'new',
  text: 'Why?',
});
const agent = (stage) => ({ id: stage.fresh(), command: 'true' });
const secret = (stage) => ({ boardId: stage.key, name: stage.fresh('NAME'), value: 'a-long-enough-value' });
const invitation = (stage) => ({ boardId: stage.key, role: 'viewer', email: `${stage.fresh()}@example.com` });
const token = (stage) => ({ boardId: stage.key, role: 'viewer', name: stage.fresh() });
const lesson = (stage) => ({ boardId: stage.key, text: stage.fresh('Lesson ') });
const aLesson = async (stage) => ({
  boardId: stage.key,
  ...(await stage.do('addLesson', lesson(stage), { fields: '... on Lesson { id }' })),
});
const bystander = async (stage) => ({ person: await (stage.someone ??= stage.bystander()) });
const leaver = async (stage) => ({ person: await stage.bystander() });

const aFile = plus(theCard, { path: '.git' });

const SPLIT = JSON.stringify({ cards: [{ title: 'One' }, { title: 'Two' }] });
const aDependency = async (stage, caller) => ({ ...(await workable(stage, caller)), add: [await stage.card()] });

async function proposed(stage) {
  const args = await workable(stage, 'agent token');
  await stage.do('splitCard', { ...args, yaml: SPLIT }, { as: 'agent token' });
  return args;
}

/** The run stays in its lane, since a move would end it. */
const aMove = async (stage, caller) => ({
  ...(await workable(stage, caller)),
  targetColumnId: caller === 'run' ? 'dev' : 'todo',
});

/** A manual board retries nothing, and a paused one starts none of the other cards. */
async function retriable(stage) {
  await stage.do('pauseBoard', theKey(stage));
  await stage.do('configureBoard', { key: stage.key, manual: false });
  return { cardId: await stage.cardAfter('stopCard') };
}

async function asItWas(stage) {
  await stage.do('configureBoard', { key: stage.key, manual: true });
  await stage.do('resumeBoard', theKey(stage));
}

async function attachment(stage, caller) {
  const { id, worktree } = caller === 'agent token' ? await stage.board.cardBuilt() : stage.built;
  if (caller === 'agent token') {
    await stage.do('stopCard', { cardId: id });
    await must(stage.callers[caller].claim(id));
  }
  writeFiles(worktree, { [LOG]: 'Passed.' });
  return { cardId: id, kind: 'log', path: LOG };
}

async function secondSession(stage, caller = 'viewer account') {
  const client = new CookieClient(stage.sluice.url);
  const { email } = stage.callers[caller];
  if (email) await client.auth('sign-in', { email, password: PASSWORD });
  else {
    const { url } = await stage.callers[caller].request('mutation { createSignInLink { ... on SignInLink { url } } }');
    const [cookie] = (await fetch(url, { redirect: 'manual' })).headers.getSetCookie();
    client.cookies.set(...cookie.split(';')[0].split('='));
  }
  return { id: (await client.request('{ mySessions { id isCurrent } }')).find(({ isCurrent }) => isCurrent).id };
}

/** The sample would go on running under the other rows. */
async function takenKey(stage) {
  await (stage.demo ??= stage.do('createBoard', {
    key: 'DEMO',
    repo: stage.away.repo,
    manual: true,
    executor: 'host',
  }));
  return {};
}

/** It is off, so nothing is ever sent to it. */
const newWebhook = (stage) => ({ boardId: stage.key, name: stage.fresh(), url: 'https://a.invalid/', enabled: false });
const theWebhook = ({ key }) => ({ boardId: key, name: FOR_ADMINS });
const aWebhook = async (stage) => ({
  boardId: stage.key,
  ...(await stage.do('addWebhook', newWebhook(stage), { fields: '... on Webhook { name }' })),
});
const aMessage = async (stage) => ({
  boardId: stage.key,
  ...(await stage.do('testWebhook', theWebhook(stage), { fields: '... on WebhookMessage { id }' })),
});

const QUERIES = {
  ...SESSIONS.queries,
  ...TERMINALS.queries,
  accounts: [SERVER_ADMINS, none],
  agentChoices: [ADMINS, theKey],
  terminalAgents: [ADMINS, theBoard],
  agents: [SERVER_ADMINS, none],
  audit: [TEAM, theBoard],
  awaitCard: [CARD_READERS, plus(theCard, { version: 0 })],
  awaitMove: [
    CARD_READERS,
    async (stage) => ({ cardId: stage.cardId, requestId: await stage.requestId() }),
    { answers: 'unmet' },
  ],
  board: [BOARD_READERS, theKey],
  boardDraft: [SERVER_ADMINS, ({ away }) => ({ repo: away.repo })],
  boards: [ANY_TOKEN, none],
  convertKandev: [ADMINS, plus(theKey, { text: '{}' }), { answers: 'invalid' }],
  boardWorkflow: [BOARD_READERS, theKey],
  checkWorkflow: [ADMINS, plus(theKey, { workflow: 'default' })],
  workflows: [ANY_TOKEN, none],
  budgets: [BOARD_READERS, theKey],
  card: [CARD_READERS, theCard],
  cardDraft: [TEAM, theCard],
  cards: [BOARD_READERS, theBoard],
  changes: [CARD_READERS, theCard],
  checkDraft: [TEAM, plus(theCard, { base: {}, yaml: '{}' })],
  cardGraph: [BOARD_READERS, theCard],
  checkGates: [CARD_READERS, theCard],
  checkpoints: [CARD_READERS, theCard],
  checks: [BOARD_READERS, theKey],
  checksTrial: [ADMINS, theKey],
  checksTrouble: [BOARD_READERS, theKey],
  comments: [CARD_READERS, theCard],
  dailyUsage: [BOARD_READERS, theBoard],
  evidence: [CARD_READERS, theCard],
  revisions: [CARD_READERS, theCard],
  planDiff: [CARD_READERS, theCard],
  passages: [CARD_READERS, theCard],
  fileLines: [CARD_READERS, plus(theCard, { path, from: 1, count: 1 })],
  forge: [BOARD_READERS, theBoard],
  repositoryOf: [CARD_READERS, theCard],
  forgeGuess: [ADMINS, theBoard],
  gateStrips: [CARD_READERS, ({ cardId }) => ({ cardIds: [cardId] })],
  history: [CARD_READERS, theCard],
  ...MODEL.queries,
  inbox: [ANY_PERSON, none],
  invitations: [ADMINS_OF_ANY, none],
  latestAudit: [TEAM, theBoard],
  me: [ANY_TOKEN, none],
  members: [ADMINS, theBoard],
  myAccount: [ANY_TOKEN, none],
  mySessions: [ANY_PERSON, none],
  mergeQueue: [BOARD_READERS, theBoard],
  dashboard: [BOARD_READERS, theBoard],
  budgetHotSpots: [BOARD_READERS, theBoard],
  dashboardCards: [BOARD_READERS, plus(theBoard, { figure: 'flow' })],
  nearbyRepositories: [SERVER_ADMINS, none],
  lessons: [BOARD_READERS, theBoard],
  monitor: [BOARD_READERS, theBoard],
  waitingLessons: [ANY_PERSON, none],
  patches: [CARD_READERS, plus(theCard, { paths: [path] })],
  permits: [ADMINS, plus(theBoard, { command: 'ls' })],
  preview: [ADMINS, theCard],
  receipt: [CARD_READERS, theCard, { answers: 'conflict' }],
  receiptKey: [ANY_TOKEN, none],
  removals: [CARD_READERS, theCard],
  reviewState: [CARD_READERS, theCard],
  sandbox: [SERVER_ADMINS, none],
  secrets: [ADMINS, theBoard],
  terminalPermissions: [ADMINS, theBoard],
  tokens: [ADMINS_OF_ANY, none],
  transcript: [CARD_READERS, theRun],
  webhookEventTypes: [ADMINS, theBoard],
  webhookLog: [ADMINS, theBoard],
  webhooks: [ADMINS, theBoard],
  isTeam: [SERVER_ADMINS, none],
  workers: [SERVER_ADMINS, none],
  worktreeFile: [ADMINS, plus(theCard, { path })],
  worktreeFolder: [ADMINS, theCard],
  worktreePlace: [ADMINS, theCard],
  worktrees: [BOARD_READERS, theBoard],
};

const MUTATIONS = {
  ...SESSIONS.mutations,
  ...TERMINALS.mutations,
  addAgent: [SERVER_ADMINS, agent],
  addWebhook: [ADMINS, newWebhook],
  answerCard: [TEAM, async (stage) => ({ cardId: stage.asking, questionId: await stage.question(), answer: 'deny' })],
  approvePlan: [TEAM, theCard, { answers: 'conflict' }],
  requestPlanChanges: [TEAM, plus(theCard, { note: 'Shorter.' }), { answers: 'conflict' }],
  restorePlan: [TEAM, plus(theCard, { number: 1 })],
  approveCard: [TEAM, ({ built }) => ({ cardId: built.id })],
  archiveCard: [TEAM, newCard],
  cancelDelivery: [TEAM, theCard, { answers: 'conflict' }],
  landCard: [TEAM, theCard, { answers: 'conflict' }],
  publishCard: [TEAM, theCard, { answers: 'conflict' }],
  assignCard: [TEAM, async (stage) => ({ ...(await newCard(stage)), personId: stage.callers['member account'].id })],
  attachArtifact: [WORKERS, attachment],
  changeName: [ACCOUNTS, (stage, caller) => ({ name: stage.callers[caller]?.name ?? stage.fresh() })],
  changePassword: [ACCOUNTS, () => ({ present: PASSWORD, password: PASSWORD })],
  changeDependencies: [[...TEAM, 'agent token'], aDependency],
  checkup: [SERVER_ADMINS, none],
  ...MODEL.mutations,
  claimCard: [[...TEAM, 'agent token'], newCard],
  changeWorkflow: [ADMINS, plus(theKey, { workflow: 'default', revision: 0 }), { answers: 'conflict' }],
  configureBoard: [ADMINS, (stage) => ({ key: stage.key, maxRuns: 5 + (++stage.count % 9) })],
  addRepository: [SERVER_ADMINS, plus(theBoard, { repo: '/nowhere' }), { answers: 'invalid' }],
  configureRepository: [ADMINS, theKey, { answers: 'conflict' }],
  removeRepository: [ADMINS, theKey, { answers: 'conflict' }],
  recountDashboard: [ADMINS, theBoard],
  configureForge: [ADMINS, theBoard, { answers: 'not_found' }],
  confirmSplit: [TEAM, proposed],
  connectForge: [ADMINS, plus(theBoard, { forge: {} }), { answers: 'invalid' }],
  disconnectForge: [ADMINS, theBoard, { answers: 'not_found' }],
  setUpForgeWebhook: [ADMINS, theBoard, { answers: 'not_found' }],
  createBoard: [
    SERVER_ADMINS,
    (stage) => ({ key: stage.fresh('N'), repo: stage.away.repo, manual: true, executor: 'host' }),
  ],
  createCard: [[...TEAM, 'agent token'], plus(theBoard, { fields: { title: FOR_THE_BOARD } })],
  createFile: [ADMINS, aFile, { answers: 'invalid' }],
  deleteFile: [ADMINS, aFile, { answers: 'invalid' }],
  renameFile: [ADMINS, plus(aFile, { to: 'b' }), { answers: 'invalid' }],
  saveFile: [ADMINS, plus(aFile, { text: '', replaces: '' }), { answers: 'invalid' }],
  openInEditor: [ADMINS, theCard],
  createPasswordReset: [SERVER_ADMINS, bystander],
  createSignInLink: [ANY_PERSON.filter((caller) => !ACCOUNTS.includes(caller)), none],
  createToken: [ADMINS, token],
  discardDraft: [
    TEAM,
    async (stage, as) => {
      const { cardId, id, ...rest } = draft(stage);
      await stage.do('saveDraft', { cardId, id, ...rest }, { as });
      return { cardId, id };
    },
  ],
  dismissMentions: [ANY_PERSON, () => ({ ids: ['1'] })],
  importIssues: [TEAM, plus(theBoard, { issues: ['1'] }), { answers: 'conflict' }],
  drainWorker: [SERVER_ADMINS, () => ({ id: 'nobody' }), { answers: 'not_found' }],
  removeWorker: [SERVER_ADMINS, () => ({ id: 'nobody' }), { answers: 'not_found' }],
  installAgent: [
    SERVER_ADMINS,
    (stage) => stage.do('addAgent', agent(stage), { fields: '... on Agent { id }' }),
    { answers: 'invalid' },
  ],
  addLesson: [TEAM, lesson],
  acceptLesson: [TEAM, aLesson],
  editLesson: [TEAM, plus(aLesson, { paths: ['src'] })],
  dismissLesson: [TEAM, aLesson],
  proposeLesson: [WORKERS, plus(workable, { text: 'Too long. '.repeat(50) }), { answers: 'invalid' }],
  invite: [ADMINS, invitation],
  keepChecks: [ADMINS, plus(theKey, { files: [{ path: 'fitness/checks.md', text: fitnessFile(UNIT_TESTS) }] })],
  messageCard: [TEAM, ({ listening }) => ({ cardId: listening, text: 'Go on.' })],
  moveCard: [WORKERS, aMove],
  noteLook: [PEOPLE, theCard],
  pauseBoard: [TEAM, theKey, { afterwards: asItWas }],
  pauseCard: [TEAM, newCard],
  proposeChecks: [ADMINS, plus(theKey, { try: false })],
  reclaimWorktrees: [TEAM, ({ key }) => ({ target: key })],
  removeAccount: [SERVER_ADMINS, leaver],
  redeliverFailed: [ADMINS, theWebhook],
  redeliverMessage: [ADMINS, aMessage],
  removeAgent: [SERVER_ADMINS, (stage) => stage.do('addAgent', agent(stage), { fields: '... on Agent { id }' })],
  removeMember: [ADMINS, async (stage) => ({ boardId: stage.key, ...(await leaver(stage)) })],
  removeSecret: [
    ADMINS,
    async (stage) => ({
      boardId: stage.key,
      ...(await stage.do('setSecret', secret(stage), { fields: '... on Secret { name }' })),
    }),
  ],
  removeWebhook: [ADMINS, aWebhook],
  restoreCard: [TEAM, after('archiveCard')],
  resumeBoard: [
    TEAM,
    (stage) => stage.do('pauseBoard', theKey(stage), { fields: '... on Board { key }' }),
    { afterwards: asItWas },
  ],
  resumeCard: [TEAM, after('pauseCard')],
  retryCard: [TEAM, retriable, { afterwards: asItWas }],
  revokeInvitation: [
    ADMINS,
    (stage) => stage.do('invite', invitation(stage), { fields: '... on NewInvitation { id }' }),
    { hides: true },
  ],
  revokeOtherSessions: [ANY_PERSON, none],
  revokeSession: [ANY_PERSON, secondSession],
  revokeToken: [
    ADMINS,
    (stage) => stage.do('createToken', token(stage), { fields: '... on NewToken { id }' }),
    { hides: true },
  ],
  revokeWaiver: [ADMINS, after('waive', WAIVER)],
  rollBackCard: [TEAM, ({ resting }) => ({ cardId: resting, checkpoint: 1 })],
  saveDraft: [TEAM, draft],
  saveWork: [SERVER_ADMINS, none],
  rotateWebhookSecret: [ADMINS, theWebhook],
  sendBack: [TEAM, (stage) => ({ cardId: stage.built.id, id: stage.fresh('batch-id-'), note: 'Once more.' })],
  setRole: [ADMINS, async (stage) => ({ boardId: stage.key, role: 'member', ...(await bystander(stage)) })],
  setSecret: [ADMINS, secret],
  setServerAdmin: [SERVER_ADMINS, async (stage) => ({ ...(await leaver(stage)), isServerAdmin: true })],
  setTerminalPermission: [ADMINS, plus(theBoard, { person: 'member token', isGranted: false })],
  signOutAccount: [SERVER_ADMINS, bystander],
  startSample: [SERVER_ADMINS, takenKey, { answers: 'conflict' }],
  stopCard: [TEAM, (stage) => workable(stage, 'agent token')],
  tickFile: [PEOPLE, plus(theCard, { path, ticked: true })],
  testWebhook: [ADMINS, theWebhook],
  updateWebhook: [ADMINS, (stage) => ({ ...theWebhook(stage), events: ['run.*'] })],
  updateCard: [WORKERS, plus(workable, { fields: { comment: 'Noted.' } })],
  rejectSplit: [TEAM, plus(proposed, { note: 'Too many.' })],
  replanGoal: [TEAM, newCard, { answers: 'conflict' }],
  splitCard: [[...TEAM, 'agent token'], plus(workable, { yaml: SPLIT })],
  waive: [ADMINS, plus(newCard, WAIVER)],
};

const SUBSCRIPTIONS = {
  agentSessionsChanged: [ANY_PERSON, none],
  cardChanged: [BOARD_READERS, theBoard],
  checkpointTaken: [CARD_READERS, theCard],
  inboxChanged: [ANY_PERSON, none],
  ...TERMINALS.subscriptions,
  transcriptGrew: [CARD_READERS, theRun],
};

export const OPERATIONS = { query: QUERIES, mutation: MUTATIONS, subscription: SUBSCRIPTIONS };

/** No cookie opens MCP, so accounts are taken out of these. */
export const TOOLS = {
  attach_artifact: MUTATIONS.attachArtifact,
  ask_person: [['run'], plus(theCard, { question: 'Why?' }), { afterwards: answerIfAsked }],
  browse: [[], theCard],
  message_card: [['run'], (stage) => ({ cardId: stage.cardId, to: stage.resting, text: 'Hello.' })],
  check_gates: QUERIES.checkGates,
  claim_card: MUTATIONS.claimCard,
  create_card: [MUTATIONS.createCard[0], plus(theBoard, { title: FOR_THE_BOARD })],
  get_brief: [[], none],
  get_card: QUERIES.card,
  move_card: MUTATIONS.moveCard,
  propose_lesson: MUTATIONS.proposeLesson,
  search_cards: QUERIES.cards,
  set_dependencies: MUTATIONS.changeDependencies,
  split_card: [MUTATIONS.splitCard[0], plus(workable, JSON.parse(SPLIT))],
  update_card: [WORKERS, plus(workable, { comment: 'Noted.' })],
};
