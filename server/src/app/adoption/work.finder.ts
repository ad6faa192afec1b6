import type { AgentSessionRow } from '../../infra/database/database.js';
import { withoutCredentials } from '../../infra/git/git.js';
import { leadOf } from '../../infra/git/lead.js';
import { PersonFolder } from '../../infra/git/person-folder.js';
import { conflict, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { readBranch, type AdoptedWork } from '../../protocol/sessions/adoption.js';
import { clip, counted, list, messageOf, short } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';

const OR_WITHOUT = 'or adopt the session without commits';

/** What a session has to give to one repository. */
export interface Finding {
  board: Board;
  branch: string | null;
  work: AdoptedWork | null;
  /** Where the commits lie, if the mirror does not have them yet. */
  folder?: string;
  /** The session's folder is of another project. */
  isForeign?: true;
  notes: string[];
  obstacle?: Refusal;
}

type Found = Partial<Omit<Finding, 'board'>> | Refusal;
type Session = Pick<AgentSessionRow, 'branch' | 'cwd' | 'isLocal'>;

/** In the first of these repositories that has commits of the session, or else in the first that it belongs to. */
export async function findWork(boards: [Board, ...Board[]], session: Session, named?: string | null): Promise<Finding> {
  const [first] = boards;
  const branch = readBranch(named ?? session.branch);
  const none = (board: Board): Finding => ({ board, branch: null, work: null, notes: [] });
  if (branch instanceof Refusal) return { ...none(first), obstacle: branch };
  if (named?.trim() === '') return { ...none(first), notes: [startsFromBase(first)] };

  // Any other session's folder is only what some machine has claimed.
  const folder = session.isLocal ? await PersonFolder.around(session.cwd) : undefined;
  const findIn = async (board: Board): Promise<Finding> => {
    const found = await look(board, branch, folder).catch((error: unknown) =>
      unavailable(`The session's commits cannot be read: ${clip(messageOf(error), 500)}`),
    );
    return { ...none(board), branch, ...(found instanceof Refusal ? { obstacle: found } : found) };
  };
  const all = await Promise.all([findIn(first), ...boards.slice(1).map(findIn)]);
  return (
    all.find(({ work }) => work) ??
    all.find(({ obstacle, isForeign }) => !obstacle && !isForeign) ??
    // The work may be in the one that cannot be read.
    all.find(({ obstacle }) => obstacle?.code === 'unavailable') ??
    all[0]
  );
}

async function look(board: Board, branch: string | null, folder: PersonFolder | undefined): Promise<Found> {
  const base = await board.repository.mirror.freshBase();
  const local = folder && (await inFolder(board, base, branch, folder));
  if (local) return local;
  if (branch !== null && branch !== board.base) return inSource(board, base, branch, folder);
  const why = branch ? `The session is on ${branch}.` : 'The session names no branch.';
  return { notes: [`${why} ${startsFromBase(board)} To take some, push them to a branch of their own, and name it.`] };
}

/** Undefined if the folder has no such branch. With none named, it is whatever is checked out. */
async function inFolder(
  board: Board,
  base: string,
  named: string | null,
  folder: PersonFolder,
): Promise<Found | undefined> {
  const { mirror } = board.repository;
  const { path, objects } = folder;
  const status = await folder.status();
  const branch = named ?? status.branch ?? 'HEAD';
  const commit = await mirror.firstOf([named ? `refs/heads/${named}` : 'HEAD'], { url: path });
  if (!commit) return undefined;

  const lead = await leadOf(mirror, commit, base, objects);
  if (!lead) {
    if (named !== null && named !== board.base) return unrelated(board, `${branch} in ${path}`);
    return { isForeign: true, notes: [`${path} shares no history with ${sourceOf(board)}. ${startsFromBase(board)}`] };
  }
  const work = lead.count > 0 ? { branch, commit, ...lead } : null;
  const { uncommitted } = status;
  const isCheckedOut = (status.branch ?? 'HEAD') === branch;
  const notes = [
    work ? taken(work, path) : alreadyHeld(board, branch),
    work && named === null && `The session names no branch, and ${branch} is what its folder is on now.`,
    !isCheckedOut && status.branch && `The folder is now on ${status.branch}. If the work is there, name that branch.`,
    uncommitted.length > 0 &&
      `Not taken, since it is not committed: ${list(uncommitted.map((one) => clip(one, 100)))}. To take it, commit it first.`,
  ];
  return { branch, work, folder: path, notes: notes.filter((note) => typeof note === 'string') };
}

async function inSource(board: Board, base: string, branch: string, folder: PersonFolder | undefined): Promise<Found> {
  const { mirror } = board.repository;
  const source = sourceOf(board);
  const commit = await mirror.firstOf([`refs/heads/${branch}`, `refs/remotes/origin/${branch}`]);
  if (!commit) {
    const lack = folder ? `Neither ${folder.path} nor ${source} has a` : `${source} has no`;
    return notFound(`${lack} branch ${branch}. Push it there, name another, ${OR_WITHOUT}.`);
  }
  await mirror.fetchCommit(commit);
  const lead = await leadOf(mirror, commit, base);
  if (!lead) return unrelated(board, branch);
  const work = lead.count > 0 ? { branch, commit, ...lead } : null;
  const rest = 'Only what was pushed is taken. If the session has done more, commit and push that first.';
  return { work, notes: [work ? taken(work, source) : alreadyHeld(board, branch), rest] };
}

const sourceOf = ({ repository }: Board) => withoutCredentials(repository.mirror.source);

const startsFromBase = ({ base }: Board) => `The card starts from ${base}, with no commits.`;

const alreadyHeld = (board: Board, branch: string) =>
  `${branch} has nothing that the board's base lacks. ${startsFromBase(board)}`;

const taken = ({ branch, commit, count }: AdoptedWork, from: string) =>
  `The card starts with ${counted(count, 'commit')} of ${branch}, up to ${short(commit)}, copied from ${from}.`;

const unrelated = (board: Board, what: string) =>
  conflict(
    `${what} shares no history with ${board.base} of ${sourceOf(board)}. Choose the board of its repository, rebase it onto ${board.base}, ${OR_WITHOUT}.`,
  );
