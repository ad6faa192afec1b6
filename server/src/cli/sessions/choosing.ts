import { resolve } from 'node:path';
import { realPathOf } from '../../infra/executors/sandbox/paths.js';
import type { FoundSession } from '../../protocol/sessions/session.js';
import { clip } from '../../protocol/text.js';
import { Failure } from '../output.js';

export interface Wanted {
  words?: string[];
  agent?: string;
  state?: string;
  /** A folder, with all under it, or a folder's name. */
  project?: string;
}

export function fitting({ words = [], agent, state, project }: Wanted) {
  const sought = words.flatMap((text) => text.toLowerCase().match(/\S+/g) ?? []);
  const isIn = project === undefined ? () => true : within(project);
  return (one: FoundSession & { state?: string; detail?: string | null }): boolean => {
    if ((agent && one.agent !== agent) || (state && one.state !== state) || !isIn(one.cwd)) return false;
    if (sought.length === 0) return true;
    const text = [one.title, one.firstPrompt, one.detail, one.cwd, one.branch, one.id].join(' ').toLowerCase();
    return sought.every((word) => text.includes(word));
  };
}

function within(project: string): (cwd: string) => boolean {
  const folders = [resolve(project), realPathOf(resolve(project))].map((folder) => folder.replace(/\/?$/, '/'));
  const name = `/${project.toLowerCase()}/`;
  return (cwd) => folders.some((folder) => `${cwd}/`.startsWith(folder)) || `${cwd}/`.toLowerCase().includes(name);
}

/** The session with this id, or the only one whose id starts so. Undefined if there is none. */
export function sessionNamed<Session extends FoundSession>(
  typed: string,
  agent: string | undefined,
  sessions: Session[],
) {
  const start = typed.trim().toLowerCase();
  if (!start) throw new Failure('invalid', 'Name a session by its id. To see them, run: sluice sessions list');
  const begun = sessions.filter((one) => (!agent || one.agent === agent) && one.id.toLowerCase().startsWith(start));
  const exact = begun.filter(({ id }) => id === typed.trim());
  const named = exact.length > 0 ? exact : begun;
  if (named.length < 2) return named[0];
  const lines = named.slice(0, 5).map((one) => `  ${one.id}  ${one.agent}  ${clip(one.title, 50)}`);
  const advice = exact.length > 0 ? 'Choose with --agent' : 'Give more of the id';
  throw new Failure('invalid', [`${typed} could be ${named.length} sessions. ${advice}:`, ...lines].join('\n'));
}

export const noSession = (typed: string) =>
  new Failure('not_found', `No session of yours has an id that starts with ${typed}. See: sluice sessions list`);
