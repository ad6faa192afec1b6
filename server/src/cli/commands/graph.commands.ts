import type { Command } from 'commander';
import type { GraphView } from '../../app/graph/graph.reader.js';
import { clip } from '../../protocol/text.js';
import { readText, wholeNumber } from '../arguments.js';
import { mutate, query } from '../client.js';
import { Failure, output, table } from '../output.js';
import { CARD_RESULT, showChanged } from './card-changes.js';

const FILE = 'a YAML file of sub-cards, or - for standard input';
const LAND = ['--land', 'and land each sub-card as soon as it is Done'] as const;
const PROPOSAL = ['--proposal <n>', 'only if this is still the proposal', wholeNumber(1, 1e9)] as const;

interface Options {
  land?: true;
  proposal?: number;
  note?: string;
}

/** `on` adds a command of `sluice card` that takes a card's id. */
export function addGraphCommands(on: (name: string, description: string) => Command): void {
  on('depend', 'make a card wait until others have landed')
    .argument('<ids...>', 'the cards that it depends on')
    .option('--remove', 'it no longer depends on them')
    .action(depend);
  on('graph', "print a goal's sub-cards, a proposed split, or the cards that a card is tied to")
    .option('--draft', 'instead, print YAML to edit for split or confirm')
    .action(showGraph);
  on('split', 'make a card a goal with sub-cards, or give a goal a new plan')
    .argument('<file>', FILE)
    .option(...LAND)
    .option('--dry-run', 'only check it, and print its graph')
    .action(split);
  on('confirm', 'make the sub-cards that an agent has proposed')
    .argument('[file]', `in place of the proposal: ${FILE}`)
    .option(...LAND)
    .option(...PROPOSAL)
    .action(confirm);
  on('reject', 'turn a proposed split down, and have the specialist try again')
    .requiredOption('--note <text>', 'what is wrong with it')
    .option(...PROPOSAL)
    .action(reject);
  on('replan', 'have the refiner propose a new plan for what remains of a goal')
    .option('--note <text>', 'what to do differently')
    .action(replan);
}

async function depend(id: string, ids: string[], { remove }: { remove?: true }): Promise<void> {
  const operation = `mutation ($id: String!, $ids: [String!]) {
    result: changeDependencies(cardId: $id, ${remove ? 'remove' : 'add'}: $ids) ${CARD_RESULT}
  }`;
  showChanged(await mutate(operation, { id, ids: ids.flatMap((typed) => typed.split(',')).filter(Boolean) }));
}

const sourceOf = async (file?: string) =>
  file === undefined ? {} : { yaml: await readText(file), fileName: file === '-' ? 'stdin' : file };

async function split(id: string, file: string, { land, dryRun }: Options & { dryRun?: true }): Promise<void> {
  const source = await sourceOf(file);
  if (dryRun) {
    const graph = await readGraph(id, source.yaml);
    if (graph.problem) throw new Failure('invalid', graph.problem);
    output.result(graph, tableOf(graph));
    return;
  }
  const operation = `mutation ($id: String!, $yaml: String, $fileName: String, $land: Boolean) {
    result: splitCard(cardId: $id, yaml: $yaml, fileName: $fileName, land: $land) ${CARD_RESULT}
  }`;
  await showMade(await mutate(operation, { id, land, ...source }));
}

async function confirm(id: string, file: string | undefined, { land, proposal }: Options): Promise<void> {
  const operation = `mutation ($id: String!, $yaml: String, $fileName: String, $land: Boolean, $proposal: Int) {
    result: confirmSplit(cardId: $id, yaml: $yaml, fileName: $fileName, land: $land, proposalId: $proposal) ${CARD_RESULT}
  }`;
  await showMade(await mutate(operation, { id, land, proposal, ...(await sourceOf(file)) }));
}

async function showMade(goal: Parameters<typeof showChanged>[0]): Promise<void> {
  showChanged(goal);
  if (!output.json) output.say(`\n${tableOf(await readGraph(goal.id))}`);
}

async function reject(id: string, { note, proposal }: Options): Promise<void> {
  const operation = `mutation ($id: String!, $note: String!, $proposal: Int) {
    result: rejectSplit(cardId: $id, note: $note, proposalId: $proposal) ${CARD_RESULT}
  }`;
  showChanged(await mutate(operation, { id, note, proposal }));
}

async function replan(id: string, { note }: Options): Promise<void> {
  const operation = `mutation ($id: String!, $note: String) { result: replanGoal(cardId: $id, note: $note) ${CARD_RESULT} }`;
  showChanged(await mutate(operation, { id, note }));
}

const readGraph = (id: string, yaml?: string) =>
  query<GraphView>(
    `query ($id: String!, $yaml: String) { result: cardGraph(cardId: $id, yaml: $yaml) {
      cardId parent isGoal dependsOn hasMore proposal { id by } problem draft landsFor
      nodes { id title lane repository state note dependsOn isOutside }
    } }`,
    { id, yaml },
  );

async function showGraph(id: string, { draft }: { draft?: true }): Promise<void> {
  const graph = await readGraph(id);
  const { cardId, parent, proposal, problem, nodes, landsFor } = graph;
  const parts = [
    parent && `${cardId} is a sub-card of ${parent}.`,
    proposal && `Proposal ${proposal.id}, by ${proposal.by}. Make it with: sluice card confirm ${cardId}`,
    problem && `As it stands, it would be refused: ${problem}`,
    nodes.length > 0 ? tableOf(graph) : !proposal && `${cardId} has no sub-cards, dependencies or dependants.`,
    landsFor && `${landsFor} has asked for the work to land as it becomes ready.`,
  ];
  output.result(graph, draft ? graph.draft : parts.filter(Boolean).join('\n\n'));
}

/** Cards of one step can run side by side. */
function tableOf({ nodes, hasMore }: GraphView): string {
  const steps = new Map<string, number>();
  for (const { id, dependsOn } of nodes) steps.set(id, 1 + Math.max(0, ...dependsOn.map((on) => steps.get(on) ?? 0)));
  const hasRepositories = nodes.some(({ repository }) => repository);
  const rows = nodes
    .toSorted((a, b) => (steps.get(a.id) ?? 0) - (steps.get(b.id) ?? 0))
    .map(({ id, state, lane, repository, dependsOn, title }) => [
      ...[String(steps.get(id)), id, state, lane ?? '-'],
      ...(hasRepositories ? [repository ?? '-'] : []),
      ...[dependsOn.join(', ') || '-', clip(title, 70)],
    ]);
  const heading = ['STEP', 'CARD', 'STATE', 'LANE', ...(hasRepositories ? ['REPOSITORY'] : []), 'AFTER', 'TITLE'];
  return table([heading, ...rows]) + (hasMore ? '\nThere are more than are shown.' : '');
}
