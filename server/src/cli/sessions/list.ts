import { homedir, hostname } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { dataFolder } from '../../infra/config/paths.js';
import { discover } from '../../infra/sessions/discovery.js';
import { ownToolsIn } from '../../infra/sessions/places.js';
import type { SessionTool } from '../../protocol/sessions/session.js';
import { clip, list, oneLine } from '../../protocol/text.js';
import { localTime } from '../local-time.js';
import { Failure, output, table } from '../output.js';
import { fitting, type Wanted } from './choosing.js';
import { listSessions, type ListedSession } from './listing.js';

const SHOWN = 50;
const SHORT_ID = 8;

type Shown = Omit<ListedSession, 'isHere'> & { isHere?: boolean };

export async function showSessions(words: string[], options: Wanted & { limit?: number; server?: true }) {
  // It is over before optimised code could pay for its making, which would be a sixth of its CPU time.
  setFlagsFromString('--no-opt');
  const wanted = { ...options, words };
  const limit = options.limit ?? (output.json ? Infinity : SHOWN);
  const { sessions, tools, serverProblem } = await (options.server ? listStored(wanted, limit) : listSessions());
  const agents = () => [...new Set([...tools.map(({ id }) => id), ...sessions.map(({ agent }) => agent)])];
  if (wanted.agent && !options.server && !agents().includes(wanted.agent)) {
    throw new Failure('invalid', `There is no tool ${wanted.agent}. Use one of: ${list(agents(), 20)}.`);
  }
  const fit: Shown[] = sessions.filter(fitting(wanted));
  const shown = fit.slice(0, limit);

  if (output.json) output.result(shown.map(toJson), '');
  else if (shown.length > 0) output.result(null, byProject(shown, sessions));
  else output.result(null, sessions.length > 0 ? 'No session fits.' : 'No sessions. See: sluice sessions tools');

  const all = options.server ? 'There are more.' : `These are ${shown.length} of ${fit.length}.`;
  if (fit.length > shown.length) output.note(`${all} Narrow the search, or raise --limit.`);
  noteTroubles(tools);
  if (serverProblem) output.note(`Live states are missing: ${serverProblem}`);
}

async function listStored(wanted: Wanted, limit: number) {
  const { storedPages } = await import('./stored.js');
  const { words = [], agent, state } = wanted;
  const sessions: Shown[] = [];
  for await (const page of storedPages({ query: words.join(' '), agent, state })) {
    if (sessions.push(...page.filter(fitting(wanted))) > limit) break;
  }
  return { sessions, tools: [], serverProblem: null };
}

/** Without the first prompts, which would be most of it. What only the server knows is absent where it has not said. */
function toJson(one: Shown) {
  const { agent, id, cwd, title, state, branch, key, detail, machine, owner, sharedWith, cardId } = one;
  const updatedAt = new Date(one.updatedAt).toISOString();
  return { agent, id, cwd, title, state, branch, updatedAt, key, detail, machine, owner, sharedWith, cardId };
}

function byProject(shown: Shown[], all: Shown[]): string {
  const shortId = shortener(all.map(({ id }) => id));
  const hasStates = shown.some(({ state }) => state !== 'past');
  const rows = shown.map(({ id, agent, state, updatedAt }) => [
    ...[shortId(id), agent, ...(hasStates ? [state.replace('_', ' ')] : [])],
    localTime(new Date(updatedAt).toISOString()),
  ]);
  const starts = table(rows).split('\n');
  const projects = new Map<string, string[]>();
  for (const [index, one] of shown.entries()) {
    const start = `  ${starts[index] ?? ''}  `;
    const room = process.stdout.isTTY ? Math.max(process.stdout.columns - start.length - 1, 20) : 100;
    const heading = headingOf(one);
    if (!projects.has(heading)) projects.set(heading, [heading]);
    projects.get(heading)?.push(start + clip(oneLine(sharingOf(one) + one.title), room));
  }
  return [...projects.values()].map((lines) => lines.join('\n')).join('\n\n');
}

const sharingOf = ({ isMine, sharedWith }: Shown) => (isMine && sharedWith ? `(shared with ${sharedWith}) ` : '');

function headingOf({ cwd, isMine, owner, machine, isHere }: Shown): string {
  const folder = `${cwd}/`.startsWith(`${homedir()}/`) ? `~${cwd.slice(homedir().length)}` : cwd;
  const isElsewhere = !isHere && machine && machine !== hostname();
  const where = [isMine === false && owner, isElsewhere && machine].filter(Boolean).join(' on ');
  return oneLine(`${(where ? cwd : folder) || 'In an unknown folder'}${where && ` (${where})`}`);
}

/** Each id cut to the shortest start that no other has. Codex's begin with the time, so eight letters may not do. */
function shortener(ids: string[]): (id: string) => string {
  const sorted = ids.map((id) => id.toLowerCase()).sort();
  const places = new Map(sorted.map((id, index) => [id, index]));
  return (id) => {
    const place = places.get(id.toLowerCase()) ?? 0;
    const isShared = (start: string) => [-1, 1].some((step) => sorted[place + step]?.startsWith(start));
    let length = SHORT_ID;
    while (length < id.length && isShared(id.slice(0, length).toLowerCase())) length++;
    return id.slice(0, length);
  };
}

export function noteTroubles(tools: SessionTool[]): void {
  const counts = tools.filter(({ skipped }) => skipped > 0).map(({ id, skipped }) => `${id} ${skipped}`);
  const total = tools.reduce((sum, { skipped }) => sum + skipped, 0);
  const files = total === 1 ? '1 file that is' : `${total} files that are`;
  if (total > 0) output.note(`Skipped ${files} truncated, empty or unknown (${counts.join(', ')}).`);
  for (const { name, problem } of tools) if (problem) output.note(`${name}: ${problem}`);
}

export async function showTools(): Promise<void> {
  const { tools } = await discover(dataFolder());
  const rows = tools.map(({ id, name, isInstalled, isVerified, sessions, skipped, problem }) => [
    ...[id, name, isInstalled ? 'yes' : 'no', String(sessions), String(skipped)],
    problem ?? (isVerified ? '' : 'unverified'),
  ]);
  const text = table([['AGENT', 'NAME', 'INSTALLED', 'SESSIONS', 'SKIPPED', ''], ...rows]);
  output.result(tools, `${text}\n\nDeclare other tools in ${ownToolsIn(dataFolder())}.`);
}
