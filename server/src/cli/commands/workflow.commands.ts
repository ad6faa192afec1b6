import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { Catalog } from '../../infra/config/catalog.js';
import { Refusal } from '../../protocol/refusal.js';
import { list } from '../../protocol/text.js';
import { isSpecialistPath, loadWorkflow, WORKFLOW_PATH, type TextFile } from '../../protocol/workflows/source.js';
import { problemsIn, viewOfWorkflow, type WorkflowView } from '../../protocol/workflows/view.js';
import { readText } from '../arguments.js';
import { EDITOR_SCHEMAS } from '../editor-schemas.js';
import { Failure, output, table } from '../output.js';
import { convertWorkflow, pickOption } from './kandev.js';

export function addWorkflowCommands(program: Command): void {
  const workflow = program.command('workflow').description('list, print and check workflows, with no server');
  workflow.command('list').description('list the workflows that ship with Sluice').action(listWorkflows);
  workflow.command('show').description('print a shipped workflow as YAML').argument('<id>').action(showWorkflow);
  workflow
    .command('check')
    .description('check a workflow file, and print its lanes, moves and gates')
    .argument('[file]', 'or - for standard input; one in .sluice is read with the specialists beside it', WORKFLOW_PATH)
    .addOption(pickOption())
    .action(checkWorkflow);
  workflow
    .command('convert')
    .description("print a workflow of Kandev's portable file as Sluice's, and list what has no equivalent")
    .argument('<file>', 'or - for standard input')
    .addOption(pickOption())
    .action(convertWorkflow);
  workflow
    .command('schema')
    .description('print a JSON Schema for an editor')
    .addArgument(new Argument('[kind]', 'of file').choices(Object.keys(EDITOR_SCHEMAS)).default('workflow'))
    .action((kind: keyof typeof EDITOR_SCHEMAS) => {
      output.result(JSON.parse(EDITOR_SCHEMAS[kind]), EDITOR_SCHEMAS[kind]);
    });
}

const shipped = () => [...new Catalog().workflows.values()].map(({ workflow, yaml }) => viewOfWorkflow(workflow, yaml));

function listWorkflows(): void {
  const workflows = shipped();
  const rows = workflows.map(({ id, lanes, description }) => [
    id,
    lanes.flatMap((lane) => (lane.holding ? [] : lane.id)).join(' > '),
    description ?? '',
  ]);
  output.result(workflows, table([['ID', 'LANES', 'DESCRIPTION'], ...rows]));
}

function showWorkflow(typed: string): void {
  const workflows = shipped();
  const workflow = workflows.find(({ id }) => id === typed.trim().toLowerCase());
  const ids = workflows.map(({ id }) => id);
  if (!workflow)
    throw new Failure('not_found', `No workflow "${typed}" ships with Sluice. Use one of: ${list(ids, 30)}.`);
  output.result(workflow, workflow.yaml);
}

async function checkWorkflow(path: string, { pick }: { pick?: string }): Promise<void> {
  const [file, beside] = await Promise.all([fileAt(path), specialistsBeside(path)]);
  const loaded = loadWorkflow({ ...file, pick }, new Catalog().specialists, beside);
  if (loaded instanceof Refusal) {
    process.exitCode = 1;
    output.result({ problems: problemsIn(loaded), workflow: null, notes: [] }, loaded.message);
    return;
  }
  const { notes } = loaded;
  const workflow = viewOfWorkflow(loaded.workflow, loaded.yaml);
  output.result(
    { problems: [], workflow, notes },
    [tableOf(workflow), ...notes, `${file.name} is sound.`].join('\n\n'),
  );
}

const fileAt = async (path: string): Promise<TextFile> => ({
  name: path === '-' ? 'standard input' : path,
  text: await readText(path),
});

async function specialistsBeside(path: string): Promise<TextFile[]> {
  const folder = join(dirname(path), 'specialists');
  if (basename(resolve(dirname(path))) !== '.sluice' || !existsSync(folder) || !statSync(folder).isDirectory())
    return [];
  const names = readdirSync(folder).filter((name) => isSpecialistPath(`.sluice/specialists/${name}`));
  return Promise.all(names.map((name) => fileAt(join(folder, name))));
}

const tableOf = ({ lanes }: WorkflowView) =>
  table([
    ['LANE', 'SPECIALIST', 'WRITES', 'FORWARD', 'BACK OR ASIDE'],
    ...lanes.map(({ id, specialists, writes, builds, moves }) => [
      id,
      specialists.join(', '),
      [...(builds ? ['code'] : []), ...writes].join(', '),
      moves
        .flatMap(({ to, direction, gates }) => (direction === 'forward' ? `${to} [${gates.join(' ')}]` : []))
        .join(', '),
      moves.flatMap(({ to, direction }) => (direction === 'forward' ? [] : to)).join(', '),
    ]),
  ]);
