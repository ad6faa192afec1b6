import type { Command } from 'commander';
import { TOKEN_ROLES } from '../../protocol/actor.js';
import { oneOf } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { output, table } from '../output.js';

interface Token {
  id: string;
  name: string;
  role: string;
  boardId: string | null;
}

const ROLES = `
Roles:
  admin   a person who also manages boards, agents and tokens
  member  a person who writes, moves and reviews cards, and answers agents
  viewer  a person who only reads
  agent   an outside agent, which claims a card and does that lane's work
  ci      a CI job, which only reads`;

export function addAccountCommands(program: Command): void {
  const token = program.command('token').description('create, list and revoke tokens');
  token
    .command('create')
    .description('create a token, and print it this once')
    .argument('<name>', "who it is, as a card's history shows it")
    .requiredOption('--role <role>', TOKEN_ROLES.join(', '), oneOf(TOKEN_ROLES))
    .option('--board <key>', 'cover only this board, not all present and future ones')
    .addHelpText('after', ROLES)
    .action(createToken);
  token.command('list').description('list the tokens that work').action(listTokens);
  token
    .command('revoke')
    .description('revoke a token')
    .argument('<id>', 'from `sluice token list`')
    .action(revokeToken);
}

export function addLoginCommand(program: Command): void {
  program.command('login').description('print a one-time link that signs a browser in').action(login);
}

async function createToken(name: string, { role, board }: { role: string; board?: string }): Promise<void> {
  const created = await mutate<Token & { token: string }>(
    `mutation ($name: String!, $role: String!, $board: String) {
      result: createToken(name: $name, role: $role, boardId: $board) { ... on NewToken { token id } ${REFUSAL} }
    }`,
    { name, role, board },
  );
  output.result(created, created.token);
}

async function listTokens(): Promise<void> {
  const tokens = await query<Token[]>('{ result: tokens { id name role boardId } }');
  const rows = tokens.map(({ id, name, role, boardId }) => [id, name, role, boardId ?? 'all']);
  output.result(tokens, table([['ID', 'NAME', 'ROLE', 'BOARD'], ...rows]));
}

async function revokeToken(id: string): Promise<void> {
  const token = await mutate<Token>(
    `mutation ($id: String!) { result: revokeToken(id: $id) { ... on Token { id name role boardId } ${REFUSAL} } }`,
    { id },
  );
  output.result(token, `Revoked the token of ${token.name}.`);
}

async function login(): Promise<void> {
  const link = await mutate<{ url: string }>(
    `mutation { result: createSignInLink { ... on SignInLink { url } ${REFUSAL} } }`,
  );
  output.result(link, link.url);
}
