import { PERSON_ROLES } from '../../protocol/actor.js';
import { list } from '../../protocol/text.js';
import { query } from '../client.js';
import { Failure, output } from '../output.js';
import { BoardScreen } from './board/board-screen.js';
import { InboxScreen } from './inbox/inbox-screen.js';
import { SessionsScreen } from './sessions/sessions-screen.js';
import { BOARDS, Workspace, type BoardSummary } from './workspace.js';

/** How long a silent server may keep the screen from opening. */
const PATIENCE_MS = 2000;

async function firstBoards(): Promise<BoardSummary[] | undefined> {
  try {
    return await query<BoardSummary[]>(BOARDS, {}, AbortSignal.timeout(PATIENCE_MS));
  } catch (error) {
    if (error instanceof Failure && error.code === 'unavailable') return undefined;
    throw error;
  }
}

export async function runTui(typed: string | undefined): Promise<void> {
  const key = typed?.trim().toUpperCase();
  const boards = await firstBoards();
  const keys = boards?.map((board) => board.key);
  if (key !== undefined && keys && !keys.includes(key)) {
    throw new Failure(
      'not_found',
      `There is no board ${key}.${keys.length > 0 ? ` Use one of: ${list(keys, 20)}.` : ''}`,
    );
  }

  const other = boards?.find(({ role }) => !(PERSON_ROLES as readonly string[]).includes(role));
  if (other) throw new Failure('forbidden', `tui is for people, and this token's role is ${other.role}.`);

  const workspace = new Workspace();
  const { shell } = workspace;
  workspace.boards.value = boards;
  output.log = (_, text) => shell.tell(text, 'plain');
  const [board, sessions] = [new BoardScreen(workspace, key), new SessionsScreen(workspace)];
  shell.screens = [board, new InboxScreen(workspace), sessions];
  shell.show(key === undefined && !keys?.length ? sessions : board);
  shell.terminal.enter();
  workspace.start();
}
