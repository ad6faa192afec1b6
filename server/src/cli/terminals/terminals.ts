import type { TerminalView } from '../../app/terminals/terminal.js';
import type { TerminalRequest } from '../../app/terminals/terminal.kinds.js';
import { mutate, query, REFUSAL } from '../client.js';
import { localTime } from '../local-time.js';
import { Failure, output, table } from '../output.js';
import { attach, ownSize } from './attach.js';

const FIELDS = 'id kind title cardId sessionKey openedAt ending { exitCode message }';

/** The end of an id is enough to tell a person's terminals apart. */
const shortId = (id: string) => id.slice(-8);

const ownTerminals = () => query<TerminalView[]>(`{ result: terminals { ${FIELDS} } }`);

/** Opens one and attaches to it. With `--json` it is only opened, and printed. */
export async function openTerminal(request: Omit<TerminalRequest, 'cols' | 'rows'>): Promise<void> {
  const terminal = await mutate<TerminalView>(
    `mutation ($input: NewTerminal!) { result: openTerminal(input: $input) { ... on Terminal { ${FIELDS} } ${REFUSAL} } }`,
    { input: { ...request, ...ownSize() } },
  );
  if (output.json) output.result(terminal, '');
  else await use(terminal.id, true);
}

export async function attachTerminal(typed: string): Promise<void> {
  if (output.json) throw new Failure('invalid', 'A terminal is no JSON value. Leave out --json.');
  await use(await idOf(typed), false);
}

export async function listTerminals(): Promise<void> {
  const terminals = await ownTerminals();
  const rows = terminals.map(({ id, cardId, title, openedAt, ending }) => [
    ...[shortId(id), cardId ?? '', title],
    ...[localTime(openedAt), ending?.message ?? 'Running.'],
  ]);
  const text = table([['ID', 'CARD', 'TITLE', 'OPENED', 'STATE'], ...rows]);
  output.result(terminals, rows.length > 0 ? text : 'You have no terminals. Open one with: sluice card shell ID');
}

export async function closeTerminal(typed: string): Promise<void> {
  const terminal = await close(await idOf(typed));
  output.result(terminal, `Closed ${shortId(terminal.id)}.`);
}

async function use(id: string, isNew: boolean): Promise<void> {
  if (process.stdin.isTTY && isNew) output.note('Ctrl-] leaves it running.');
  const ending = await attach(id, isNew);
  if (!ending) {
    output.note(`\nIt is still running. Go back to it with: sluice terminal attach ${shortId(id)}`);
    return;
  }
  // It may have ended because someone closed it, or because this token no longer works.
  await close(id).catch(() => undefined);
  if (ending.exitCode === null) output.note(`\n${ending.message}`);
  process.exitCode = ending.exitCode ?? 1;
}

const close = (id: string) =>
  mutate<TerminalView>(
    `mutation ($id: String!) { result: closeTerminal(id: $id) { ... on Terminal { ${FIELDS} } ${REFUSAL} } }`,
    { id },
  );

async function idOf(typed: string): Promise<string> {
  const [found, other] = (await ownTerminals()).filter(({ id }) => typed && id.endsWith(typed.trim().toLowerCase()));
  if (found && !other) return found.id;
  const why = other ? `Several of your terminals' ids end in ${typed}.` : `You have no terminal ${typed}.`;
  throw new Failure('not_found', `${why} List them with: sluice terminal list`);
}
