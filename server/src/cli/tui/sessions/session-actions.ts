import { Failure } from '../../output.js';
import type { ListedSession } from '../../sessions/listing.js';
import { read, write } from '../reading.js';
import { paragraphs, wrap } from '../ui/line.js';
import { Picker, type Choice } from '../ui/picker.js';
import { Sheet } from '../ui/sheet.js';
import type { Shell } from '../ui/shell.js';
import { bind } from '../ui/view.js';
import type { Workspace } from '../workspace.js';

interface Preview {
  title: string;
  description: string;
  notes: string[];
  obstacle: string | null;
}

const PREVIEW = `query ($key: String!, $board: String!) {
  result: adoptionPreview(key: $key, boardId: $board) { title description notes obstacle } }`;

/** A session that the server has not heard of is sent to it only now. */
async function keyOf({ id, agent }: ListedSession): Promise<string> {
  const { sessionOnServer } = await import('../../sessions/sharing.js');
  return (await sessionOnServer(id, agent)).key;
}

export async function dismissSession(shell: Shell, key: string): Promise<void> {
  await write('$key: String!', 'dismissAgentSession(key: $key)', { key });
  shell.tell('The session is idle until it reports again.');
}

export async function resume(shell: Shell, session: ListedSession): Promise<void> {
  const { resumptionOf, runOnTerminal } = await import('../../sessions/resume.js');
  const resumption = resumptionOf(session);
  const run = async () => {
    const status = await shell.terminal.lend(() => runOnTerminal(resumption));
    if (status === 0) shell.tell(`Back from ${session.agent}.`);
    else shell.tell(`${session.agent} ended with status ${status}. Press ctrl+z to see what it printed.`, 'bad');
  };
  if (session.state !== 'working' && session.state !== 'needs_approval') return run();
  const text = (width: number) =>
    wrap('It was last heard of at work, so it may still be open in another terminal.', width);
  shell.ask(new Sheet(shell, { title: 'Resume it here too?', text, consent: bind('y', 'resume', run) }));
}

function boardChoices(workspace: Workspace, run: (key: string) => unknown): Choice[] {
  const { boards, outage } = workspace;
  const open = (boards.value ?? []).filter(({ key }) => workspace.mayActOn(key));
  if (outage || open.length === 0) throw outage ?? new Failure('not_found', 'You are a member of no board.');
  return open.map(({ key, repo }) => ({ name: key, note: repo, run: () => run(key) }));
}

export function share(workspace: Workspace, session: ListedSession): void {
  const { shell } = workspace;
  const shareWith = async (board: string | null) => {
    const call = 'shareAgentSession(key: $key, boardId: $board)';
    await write('$key: String!, $board: String', call, { key: await keyOf(session), board });
    shell.tell(board ? `Shared with the people of ${board}.` : 'Only you see it.');
  };
  const nobody = { name: 'Nobody', note: 'only you see it', run: () => shareWith(null) };
  shell.open(new Picker(shell, 'Share it with the people of', [...boardChoices(workspace, shareWith), nobody]));
}

export function adopt(workspace: Workspace, session: ListedSession): void {
  const { shell } = workspace;
  const preview = async (board: string) => {
    const variables = { key: await keyOf(session), board };
    const { title, description, notes, obstacle } = await read<Preview>(PREVIEW, variables);
    if (obstacle !== null) throw new Failure('conflict', obstacle);
    const make = async () => {
      const call = 'adoptAgentSession(key: $key, boardId: $board)';
      const { id } = await write<{ id: string }>(
        '$key: String!, $board: String!',
        call,
        variables,
        '... on Card { id }',
      );
      shell.tell(`Made ${id}. It starts in the first lane.`);
    };
    const text = (width: number) =>
      paragraphs(
        wrap(title, width, 'strong'),
        notes.flatMap((note) => wrap(note, width, 'plain', ['• '])),
        wrap(description, width, 'muted'),
      );
    shell.ask(new Sheet(shell, { title: `Make a card on ${board}?`, text, answers: [bind('y', 'adopt', make)] }));
  };
  shell.open(new Picker(shell, 'Adopt it as a card on', boardChoices(workspace, preview)));
}
