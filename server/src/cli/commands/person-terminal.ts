import { mutate, query, REFUSAL } from '../client.js';
import { Failure, output, table } from '../output.js';

interface Permission {
  id: string;
  name: string;
  email: string | null;
  role: string;
  canOpenTerminal: boolean;
}

const PERMISSION = 'id name email role canOpenTerminal';

export async function terminalPermission(person: string | undefined, options: { board: string; revoke?: true }) {
  const { board, revoke } = options;
  if (person === undefined) {
    if (revoke) throw new Failure('invalid', 'Say whose permission to revoke.');
    return list(board);
  }
  const changed = await mutate<Permission>(
    `mutation ($board: String!, $person: String!, $isGranted: Boolean!) {
      result: setTerminalPermission(boardId: $board, person: $person, isGranted: $isGranted) {
        ... on TerminalPermission { ${PERMISSION} } ${REFUSAL}
      }
    }`,
    { board, person, isGranted: !revoke },
  );
  const may = changed.canOpenTerminal ? 'may' : 'may not';
  output.result(changed, `${changed.name} ${may} open terminals and worktree files on ${board.toUpperCase()}.`);
}

async function list(board: string): Promise<void> {
  const people = await query<Permission[]>(
    `query ($board: String!) { result: terminalPermissions(boardId: $board) { ${PERMISSION} } }`,
    { board },
  );
  const rows = people.map((one) => [
    one.email ?? `token ${one.id}`,
    one.name,
    one.role,
    one.canOpenTerminal ? 'yes' : 'no',
  ]);
  output.result(people, table([['WHO', 'NAME', 'ROLE', 'TERMINAL'], ...rows]));
}
