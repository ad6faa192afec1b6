import { Option, type Command } from 'commander';
import type { NewRepository } from '../../app/boards/repository.store.js';
import type { RepositoryView } from '../../app/repositories/repository.service.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output, table } from '../output.js';
import { initNewBoard, withProposalOptions, type ProposalOptions } from './board-checks.js';
import { COPYING, toCopy, withCopyOptions, type CopyOptions } from './repository-options.js';

const FIELDS = 'key name repo base landsIn deliversBy followsBoard isConnected forgeFailure';
const RESULT = `{ ... on Repository { ${FIELDS} } ${REFUSAL} }`;
const KEY = ['<board/name>', 'a repository, such as SHOP/api'] as const;

type AddOptions = Omit<NewRepository, 'repo'> & ProposalOptions & CopyOptions;

export function addRepoCommands(program: Command): void {
  const repo = program.command('repo').description("add, list and remove a board's repositories");
  const add = repo
    .command('add')
    .description('add a git repository, which Sluice copies, and writes to only to land a card')
    .argument('<key>', 'the board')
    .argument('<path-or-url>', 'the repository')
    .option('--name <name>', 'what cards call it (default: the last word of its path)')
    .action(addRepository);
  withProposalOptions(withCopyOptions(add));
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
  const { repo, forge } = await toCopy(source, options);
  const adding = mutate<RepositoryView>(
    `mutation ($boardId: String!, $repo: String!, $name: String, $base: String, $forge: ForgeInput) {
      result: addRepository(boardId: $boardId, repo: $repo, name: $name, base: $base, forge: $forge) ${RESULT}
    }`,
    { ...options, boardId, repo, forge },
  );
  const added = await output.meanwhile(COPYING, adding);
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
