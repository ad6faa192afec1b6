import type { Command } from 'commander';
import { PERSON_ROLES } from '../../protocol/actor.js';
import { oneOf } from '../arguments.js';
import { mutate, query, REFUSAL } from '../client.js';
import { localTime } from '../local-time.js';
import { Failure, output, table } from '../output.js';
import { terminalPermission } from './person-terminal.js';

interface Person {
  name: string;
  email: string;
  isServerAdmin: boolean;
}
type Member = Person & { role: string };
type Account = Person & { roles: { boardId: string; role: string }[] };

interface Invitation {
  id: string;
  email: string;
  role: string;
  boardId: string | null;
  expiresAt: string;
}

interface Where {
  board?: string;
}

const MEMBER = 'id name email isServerAdmin role';
const ACCOUNT = 'id name email isServerAdmin hasPassword roles { boardId role }';
const INVITATION = 'id email role boardId madeBy expiresAt';

export function addPersonCommands(program: Command): void {
  const person = program.command('person').description('invite people, and manage their accounts and roles');
  person
    .command('invite')
    .description('print a link to pass on, which works once, within 7 days')
    .argument('<email>')
    .requiredOption('--role <role>', PERSON_ROLES.join(', '), oneOf(PERSON_ROLES))
    .option('--board <key>', 'the board to join; without it, only an admin, of the whole server, can be invited')
    .action(invite);
  person.command('invitations').description('list the open invitations').action(listInvitations);
  person
    .command('uninvite')
    .description('withdraw an invitation')
    .argument('<id>', 'from `sluice person invitations`')
    .action(uninvite);
  person.command('list').description('list the accounts').option('--board <key>', "only this board's").action(list);
  person
    .command('role')
    .description("set a person's role on a board, or on the server")
    .argument('<email>')
    .argument('<role>', PERSON_ROLES.join(', '), oneOf(PERSON_ROLES))
    .option('--board <key>', 'without it, admin makes them an admin of the whole server, and member undoes that')
    .action(setRole);
  person
    .command('terminal')
    .description("list who may open a board's terminals and worktree files, or grant that to a member")
    .argument('[who]', "an email, or the name or id of a person's token")
    .requiredOption('--board <key>', 'the board')
    .option('--revoke', 'take it back, which closes their terminals')
    .action(terminalPermission);
  person
    .command('remove')
    .description('delete an account, and revoke the tokens and links that it made; history keeps the name')
    .argument('<email>')
    .option('--board <key>', 'only take the person off this board')
    .action(remove);
  person
    .command('reset')
    .description("print a link that sets a person's password, once, within a day")
    .argument('<email>')
    .action(reset);
  person.command('sign-out').description("end all of a person's sessions").argument('<email>').action(signOut);
}

async function invite(email: string, { role, board }: Where & { role: string }): Promise<void> {
  const invitation = await mutate<Invitation & { url: string }>(
    `mutation ($email: String!, $role: String!, $board: String) {
      result: invite(email: $email, role: $role, boardId: $board) { ... on NewInvitation { ${INVITATION} url } ${REFUSAL} }
    }`,
    { email, role, board },
  );
  output.result(invitation, invitation.url);
  if (!output.json) output.note(`Sluice sends no mail: pass this on to ${invitation.email}, and to nobody else.`);
}

async function listInvitations(): Promise<void> {
  const invitations = await query<Invitation[]>(`{ result: invitations { ${INVITATION} } }`);
  const rows = invitations.map((one) => [one.id, one.email, one.role, one.boardId ?? 'all', localTime(one.expiresAt)]);
  output.result(invitations, table([['ID', 'EMAIL', 'ROLE', 'BOARD', 'EXPIRES'], ...rows]));
}

async function uninvite(id: string): Promise<void> {
  const invitation = await mutate<Invitation>(
    `mutation ($id: String!) { result: revokeInvitation(id: $id) { ... on Invitation { ${INVITATION} } ${REFUSAL} } }`,
    { id },
  );
  output.result(invitation, `Withdrew the invitation of ${invitation.email}.`);
}

async function list({ board }: Where): Promise<void> {
  const people = await (board === undefined
    ? query<Account[]>(`{ result: accounts { ${ACCOUNT} } }`)
    : query<Member[]>(`query ($board: String!) { result: members(boardId: $board) { ${MEMBER} } }`, { board }));
  const rows = people.map((one) => [one.email, one.name, rolesOf(one)]);
  output.result(people, table([['EMAIL', 'NAME', 'ROLE'], ...rows]));
}

function rolesOf(person: Account | Member): string {
  if (person.isServerAdmin) return 'admin of the server';
  if ('role' in person) return person.role;
  return person.roles.map(({ boardId, role }) => `${role} of ${boardId}`).join(', ') || 'on no board';
}

async function setRole(person: string, role: string, { board }: Where): Promise<void> {
  if (board === undefined && role === 'viewer')
    throw new Failure('invalid', 'A viewer is on a board. Add --board KEY.');
  const changed = await (board === undefined
    ? mutate<Account>(
        `mutation ($person: String!, $is: Boolean!) {
          result: setServerAdmin(person: $person, isServerAdmin: $is) { ... on Account { ${ACCOUNT} } ${REFUSAL} }
        }`,
        { person, is: role === 'admin' },
      )
    : mutate<Member>(
        `mutation ($board: String!, $person: String!, $role: String!) {
          result: setRole(boardId: $board, person: $person, role: $role) { ... on Member { ${MEMBER} } ${REFUSAL} }
        }`,
        { board, person, role },
      ));
  output.result(changed, `${changed.name} is now: ${rolesOf(changed)}.`);
}

async function remove(person: string, { board }: Where): Promise<void> {
  const removed = await mutate<Person>(
    board === undefined
      ? `mutation ($person: String!) { result: removeAccount(person: $person) { ... on Account { ${ACCOUNT} } ${REFUSAL} } }`
      : `mutation ($person: String!, $board: String!) {
          result: removeMember(boardId: $board, person: $person) { ... on Member { ${MEMBER} } ${REFUSAL} }
        }`,
    { person, board },
  );
  output.result(removed, `Removed ${removed.name} from ${board?.toUpperCase() ?? 'the server'}.`);
}

async function reset(person: string): Promise<void> {
  const link = await mutate<{ url: string }>(
    `mutation ($person: String!) {
      result: createPasswordReset(person: $person) { ... on PasswordReset { url expiresAt } ${REFUSAL} }
    }`,
    { person },
  );
  output.result(link, link.url);
}

async function signOut(person: string): Promise<void> {
  const ended = await mutate<{ count: number }>(
    `mutation ($person: String!) { result: signOutAccount(person: $person) { ... on EndedSessions { count } ${REFUSAL} } }`,
    { person },
  );
  output.result(ended, `Sessions ended: ${ended.count}.`);
}
