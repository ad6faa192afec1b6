import { existsSync, statSync } from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import type { WorkflowsService } from '../../app/workflows/workflows.service.js';
import type { Refusal } from '../../protocol/refusal.js';
import type { Change } from '../../protocol/workflows/change.js';
import type { Effect } from '../../protocol/workflows/effect.js';
import { agrees } from '../agrees.js';
import { readText, wholeNumber } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { Failure, output, table } from '../output.js';
import { pickOption } from './kandev.js';

type Answer<Method extends 'read' | 'check' | 'change'> = Exclude<
  Awaited<ReturnType<WorkflowsService[Method]>>,
  Refusal
>;

interface Options {
  fromRepository?: true;
  move?: Change['named'];
  pick?: string;
  dryRun?: true;
  yes?: true;
  revision?: number;
}

const STATE = 'revision origin trouble cardsLeft workflow { id name description yaml }';
const OUTCOME =
  'effect { relocations { from to returnsTo why cards archived } runsEnded reopened deliveriesCancelled } notes';
const DECLARED =
  '$key: String!, $workflow: String, $workflowYaml: String, $pick: String, $fromRepository: Boolean, $lanes: [LaneChoice!]';
const PASSED =
  'key: $key, workflow: $workflow, workflowYaml: $workflowYaml, pick: $pick, fromRepository: $fromRepository, lanes: $lanes';

export function addBoardWorkflowCommand(board: Command): void {
  board
    .command('workflow')
    .description("print a board's workflow as YAML, or give the board another")
    .argument('<key>')
    .argument('[id-or-file]', 'a shipped workflow, a file, or - for standard input')
    .option('--from-repository', 'follow .sluice/workflow.yaml on its base branch')
    .option('--move <old=new>', "where an old lane's cards go (default: the nearest safe lane); repeatable", laneChoice)
    .addOption(pickOption())
    .option('--dry-run', 'say what would happen, and change nothing')
    .option('--yes', 'do not ask, even if cards would move')
    .option(
      '--revision <n>',
      "refuse if the board's workflow is no longer at this revision",
      wholeNumber(1, 2 ** 31 - 1),
    )
    .action(async (key: string, named: string | undefined, options: Options, command: Command) => {
      const isChange = named !== undefined || options.fromRepository;
      if (!isChange && Object.keys(options).length > 0)
        command.error('error: name a workflow, or use --from-repository');
      await (isChange ? changeWorkflow(key, named, options) : exportWorkflow(key));
    });
}

function laneChoice(text: string, earlier: Change['named'] = []): Change['named'] {
  const [, from, to] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!from || !to) throw new InvalidArgumentError('Write it as OLD=NEW, as in qa=review.');
  return [...earlier, { from, to }];
}

/** The text of the file that an ID_OR_FILE names, if it names one. */
export const workflowTextOf = async (named: string | undefined) =>
  named === '-' || (named !== undefined && existsSync(named) && !statSync(named).isDirectory())
    ? readText(named)
    : undefined;

async function exportWorkflow(key: string): Promise<void> {
  const state = await query<Answer<'read'>>(`query ($key: String!) { result: boardWorkflow(key: $key) { ${STATE} } }`, {
    key,
  });
  output.result(state, state.workflow.yaml);
  if (!output.json) output.note(inWords(key, state));
}

async function changeWorkflow(key: string, workflow: string | undefined, options: Options): Promise<void> {
  const { fromRepository, move: lanes, pick, dryRun, yes } = options;
  const proposal = { key, workflow, workflowYaml: await workflowTextOf(workflow), pick, fromRepository, lanes };
  const check = await query<Answer<'check'>>(
    `query (${DECLARED}) { result: checkWorkflow(${PASSED}) { revision problems { file line column message } ${OUTCOME} } }`,
    proposal,
  );
  if (!check.effect) {
    const lines = check.problems.map(({ file, line, column, message }) =>
      file ? `${file}:${line}:${column}: ${message}` : message,
    );
    throw new Failure('invalid', lines.join('\n'));
  }
  if (dryRun) {
    output.result(check, `${describe(check.effect, check.notes)}\nNothing was changed.`);
    return;
  }
  const { relocations, runsEnded, reopened } = check.effect;
  if (relocations.length + runsEnded + reopened > 0 && !yes) {
    output.note(describe(check.effect, check.notes));
    if (!(await agrees('Change the workflow? [y/N] ')))
      throw new Failure('conflict', 'Nothing was changed. To go ahead, add --yes.');
  }

  const change = await mutate<Answer<'change'>>(
    `mutation (${DECLARED}, $revision: Int!) {
      result: changeWorkflow(${PASSED}, revision: $revision) { ... on WorkflowChange { board { ${STATE} } ${OUTCOME} } ${REFUSAL} }
    }`,
    { ...proposal, revision: options.revision ?? check.revision },
  );
  output.result(change, `${describe(change.effect, change.notes)}\n${inWords(key, change.board)}`);
}

function describe({ relocations, runsEnded, reopened, deliveriesCancelled }: Effect, notes: string[]): string {
  const rows = relocations.map(({ from, to, returnsTo, why, cards, archived }) => [
    `${cards}${archived > 0 ? ` (${archived} archived)` : ''}`,
    from,
    returnsTo ? `${to}, to resume in ${returnsTo}` : to,
    why,
  ]);
  const counts = {
    'Runs and claims that end': runsEnded,
    'Cards that leave the last lane': reopened,
    'Deliveries cancelled': deliveriesCancelled,
  };
  return [
    rows.length > 0 ? table([['CARDS', 'FROM', 'TO', 'WHY'], ...rows]) : 'No card changes lane.',
    ...Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${what}: ${count}.` : [])),
    ...notes,
  ].join('\n');
}

function inWords(key: string, { workflow, origin, revision, trouble, cardsLeft }: Answer<'read'>): string {
  const source = { shipped: 'as shipped', custom: 'kept on the board', repository: 'following its repository' }[origin];
  const moving = cardsLeft > 0 && `Cards still to be moved: ${cardsLeft}.`;
  return [`${key.toUpperCase()} has the workflow ${workflow.id}, ${source}, at revision ${revision}.`, moving, trouble]
    .filter(Boolean)
    .join('\n');
}
