import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import type { NewRepository } from '../../app/boards/repository.store.js';
import type { RepositoryView } from '../../app/repositories/repository.service.js';
import { FORGE_KINDS } from '../../infra/forges/forge.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output, table } from '../output.js';
import { readSecret } from '../secret-input.js';
import { initNewBoard, type ProposalOptions } from './board-checks.js';

const FIELDS = 'key name repo base landsIn deliversBy followsBoard isConnected forgeFailure';
const RESULT = `{ ... on Repository { ${FIELDS} } ${REFUSAL} }`;
const KEY = ['<board/name>', 'a repository, such as SHOP/api'] as const;

type AddOptions = Omit<NewRepository, 'repo'> & ProposalOptions & { forgeToken?: true; forgeKind?: string };

export function addRepoCommands(program: Command): void {
  const repo = program.command('repo').description("add, list and remove a board's repositories");
  repo
    .command('add')
    .description('add a git repository, which Sluice copies, and writes to only to land a card')
    .argument('<key>', 'the board')
    .argument('<path-or-url>', 'the repository')
    .option('--name <name>', 'what cards call it (default: the last word of its path)')
    .option('--base <branch>', 'the branch that cards start from and take their checks from (default: its HEAD)')
    .option('--forge-token', "copy it with its forge's token, from standard input, and connect it to the forge")
    .addOption(
      new Option('--forge-kind <kind>', 'which forge, if it cannot be guessed')
        .choices(FORGE_KINDS)
        .implies({ forgeToken: true }),
    )
    .option('--accept-checks', 'keep the proposed set-up and checks without asking')
    .option('--no-try', 'do not run the proposed commands')
    .action(addRepository);
  repo
    .command('list')
    .description("list a board's repositories")
    .argument('<key>', 'the board')
    .action(listRepositories);
  repo
    .command('set')
    .description('choose how the cards of a repository are delivered')
    .argument(...KEY)
    .addOption(
      new Option('--deliver-by <way>', "board follows the board's settings")
        .choices(['push', 'pull_request', 'board'])
        .makeOptionMandatory(),
    )
    .action(configureRepository);
  repo
    .command('remove')
    .description('take a repository off its board, once its cards have landed or are archived')
    .argument(...KEY)
    .action(removeRepository);
}

const delivery = ({ deliversBy, isConnected }: RepositoryView) =>
  deliversBy === 'push' ? 'push' : `pull request${isConnected ? '' : ' (no forge is connected)'}`;

async function addRepository(boardId: string, source: string, options: AddOptions): Promise<void> {
  const repo = existsSync(source) ? resolve(source) : source;
  const forge = options.forgeToken && { token: await readSecret('Token'), kind: options.forgeKind };
  const slow = setTimeout(output.note.bind(output), 1000, 'Copying the repository…');
  const added = await mutate<RepositoryView>(
    `mutation ($boardId: String!, $repo: String!, $name: String, $base: String, $forge: ForgeInput) {
      result: addRepository(boardId: $boardId, repo: $repo, name: $name, base: $base, forge: $forge) ${RESULT}
    }`,
    { ...options, boardId, repo, forge },
  ).finally(() => clearTimeout(slow));
  output.result(added, `Added ${added.key} on ${added.base} of ${added.repo}. It delivers by ${delivery(added)}.`);
  output.note(`To put a card there, give it: --repository ${added.name}`);
  await initNewBoard(added.key, options);
}

async function listRepositories(key: string): Promise<void> {
  const { repositories } = await query<{ repositories: RepositoryView[] }>(
    `query ($key: String!) { result: board(key: $key) { repositories { ${FIELDS} } } }`,
    { key },
  );
  const rows = repositories.map((one) => [one.name, one.base, delivery(one), one.repo]);
  output.result(repositories, table([['NAME', 'BASE', 'DELIVERS BY', 'REPOSITORY'], ...rows]));
}

async function configureRepository(key: string, { deliverBy }: { deliverBy: string }): Promise<void> {
  const changed = await mutate<RepositoryView>(
    `mutation ($key: String!, $by: String) { result: configureRepository(key: $key, deliverBy: $by) ${RESULT} }`,
    { key, by: deliverBy === 'board' ? null : deliverBy },
  );
  output.result(changed, `${changed.key} delivers by ${delivery(changed)}.`);
}

async function removeRepository(key: string): Promise<void> {
  const operation = `mutation ($key: String!) { result: removeRepository(key: $key) ${RESULT} }`;
  const removed = await mutate<RepositoryView>(operation, { key });
  output.result(removed, `Removed ${removed.key}. Nothing in ${removed.repo} was changed.`);
}
