import { Option, type Command } from 'commander';
import { merge } from 'es-toolkit';
import { stringify } from 'yaml';
import type { BoardSettings, NewBoard, viewOfBoard } from '../../app/boards/board.js';
import { oneOf, readText, wholeNumber } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output, table } from '../output.js';
import { offerMissingAgents } from './agent-install.js';
import { initBoard, initNewBoard, withProposalOptions, type ProposalOptions } from './board-checks.js';
import { addPermitsCommand } from './board-permits.js';
import { showQueue } from './board-queue.js';
import { assignment } from './board-settings.js';
import { addBoardWorkflowCommand, workflowTextOf } from './board-workflow.js';
import { pickOption, tellLosses } from './kandev.js';
import { COPYING, toCopy, withCopyOptions, type CopyOptions } from './repository-options.js';

type Board = ReturnType<typeof viewOfBoard>;

const FIELDS = 'key repo base workflow workflowTrouble agent executor manual paused maxRuns settings';

const SETTABLE_TYPES = Object.entries({
  ...{ agent: 'String', manual: 'Boolean', maxRuns: 'Int', executor: 'String' },
  ...{ settings: 'JSON', settingsYaml: 'String', settingsFileName: 'String' },
});
const SETTABLE = {
  declared: SETTABLE_TYPES.map(([name, type]) => `$${name}: ${type}`).join(', '),
  passed: SETTABLE_TYPES.map(([name]) => `${name}: $${name}`).join(', '),
};

type SetOptions = BoardSettings & { automatic?: true; settingsFile?: string; image?: string };

export function addBoardCommands(program: Command): void {
  const board = program.command('board').description('create, list and configure boards');
  const create = board
    .command('create')
    .description('create a board for a git repository, which Sluice copies, and writes to only to land a card')
    .argument('<key>', 'the prefix of its card ids, such as SHOP')
    .requiredOption('--repo <path-or-url>', 'the repository')
    .option('--workflow <id-or-file>', "a shipped workflow or a file (default: the repository's own, or else default)")
    .addOption(pickOption())
    .action(createBoard);
  withCopyOptions(create);
  const set = board.command('set').description("change a board's settings").argument('<key>').action(setBoard);
  for (const command of [create, set]) {
    command
      .argument(
        '[name=value...]',
        'settings, such as model=opus or budgets.day.usd=50; no value unsets one',
        assignment,
      )
      .option('--settings-file <file>', 'a YAML file of settings to merge in, or - for standard input')
      .option(
        '--executor <name>',
        "where its agents and checks run: sandbox (on a new board), container, or host, with all your user's rights",
        oneOf(['sandbox', 'container', 'host']),
      )
      .option('--image <name>', 'the image of the container executor, with git and bash in it')
      .option('--agent <id>', 'the agent that plays its specialists; see `sluice agent list`')
      .option('--max-runs <n>', 'how many runs work at once (3 on a new board)', wholeNumber(1, 1000))
      .option('--manual', 'start no runs, and move no card unasked');
  }
  set.addOption(new Option('--automatic', 'undo --manual').conflicts('manual'));
  const init = board
    .command('init')
    .description('propose the set-up and checks that its repository lacks, try them, and keep them if you agree')
    .argument('<key>', 'the board, or BOARD/NAME for another repository than its first')
    .addOption(new Option('--forget', 'drop the ones that it keeps').conflicts('acceptChecks'))
    .action(initBoard);
  for (const command of [create, init]) withProposalOptions(command);
  board
    .command('pause')
    .description('start no run and move no card unasked, for now; live runs finish')
    .argument('<key>')
    .action(steerBoard('pauseBoard'));
  board.command('resume').description('let a paused board go on').argument('<key>').action(steerBoard('resumeBoard'));
  board.command('show').description('print a board and its settings').argument('<key>').action(showBoard);
  board
    .command('queue')
    .description('print its merge queue, what is ready to land, and what landed lately')
    .argument('<key>')
    .action(showQueue);
  board.command('list').description('list the boards').action(listBoards);
  addBoardWorkflowCommand(board);
  addPermitsCommand(board);
}

const worker = ({ manual, paused, agent }: Board) =>
  (manual ? 'manual' : (agent ?? 'no agent')) + (paused ? ' (paused)' : '');

const steerBoard = (mutation: 'pauseBoard' | 'resumeBoard') => async (key: string) => {
  const board = await mutate<Board>(
    `mutation ($key: String!) { result: ${mutation}(key: $key) { ... on Board { ${FIELDS} } ${REFUSAL} } }`,
    { key },
  );
  output.result(board, `${board.key} is ${board.paused ? 'paused. Its live runs finish' : 'going again'}.`);
};

async function createBoard(
  key: string,
  settings: object | undefined,
  options: Omit<NewBoard, 'key'> & SetOptions & ProposalOptions & CopyOptions,
): Promise<void> {
  const { repo, forge } = await toCopy(options.repo, options);
  const workflowYaml = await workflowTextOf(options.workflow);
  const creating = mutate<Board>(
    `mutation ($key: String!, $repo: String!, $base: String, $workflow: String, $workflowYaml: String,
        $pick: String, $forge: ForgeInput, ${SETTABLE.declared}) {
      result: createBoard(key: $key, repo: $repo, base: $base, workflow: $workflow, workflowYaml: $workflowYaml,
        pick: $pick, forge: $forge, ${SETTABLE.passed}) { ... on Board { ${FIELDS} } ${REFUSAL} }
    }`,
    { ...(await settableIn(options, settings)), key, repo, workflowYaml, forge },
  );
  const board = await output.meanwhile(COPYING, creating);

  output.result(board, `Created ${board.key} on ${board.base} of ${board.repo} (${worker(board)}).`);
  if (workflowYaml) tellLosses(workflowYaml, options.pick);
  if (!board.manual && !board.agent)
    output.note(`Its cards wait until it has an agent: sluice board set ${board.key} --agent ID`);
  if (board.executor === 'host')
    output.note("Its agents and checks run on this machine with your user's rights, in no sandbox.");
  await offerMissingAgents(board.key);
  await initNewBoard(board.key, options);
}

async function setBoard(
  key: string,
  settings: object | undefined,
  { automatic, ...options }: SetOptions,
): Promise<void> {
  const board = await mutate<Board>(
    `mutation ($key: String!, ${SETTABLE.declared}) {
      result: configureBoard(key: $key, ${SETTABLE.passed}) { ... on Board { ${FIELDS} } ${REFUSAL} }
    }`,
    { ...(await settableIn(options, settings)), key, ...(automatic && { manual: false }) },
  );
  output.result(board, stringify(board).trimEnd());
  await offerMissingAgents(board.key);
}

async function showBoard(key: string): Promise<void> {
  const board = await query<Board>(`query ($key: String!) { result: board(key: $key) { ${FIELDS} } }`, { key });
  output.result(board, stringify(board).trimEnd());
}

async function settableIn({ settingsFile, image, ...options }: SetOptions, settings: object | undefined) {
  const settingsYaml = settingsFile === undefined ? undefined : await readText(settingsFile);
  // With no assignments, commander gives an empty list.
  const patch = merge({ ...settings }, image === undefined ? {} : { container: { image } });
  return { ...options, settings: patch, settingsYaml, settingsFileName: settingsFile };
}

async function listBoards(): Promise<void> {
  const boards = await query<Board[]>(`{ result: boards { ${FIELDS} } }`);
  output.result(boards, boards.length > 0 ? tableOf(boards) : 'No boards yet. Make one with: sluice board create');
}

const tableOf = (boards: Board[]) =>
  table([
    ['KEY', 'AGENT', 'EXECUTOR', 'RUNS', 'BASE', 'REPOSITORY'],
    ...boards.map((board) => [board.key, worker(board), board.executor, String(board.maxRuns), board.base, board.repo]),
  ]);
