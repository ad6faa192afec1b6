import { hostname } from 'node:os';
import { dataFolder } from '../../infra/config/paths.js';
import { discover } from '../../infra/sessions/discovery.js';
import { MAX_DOCUMENT_BYTES } from '../../protocol/documents/limits.js';
import type { FoundSession } from '../../protocol/sessions/session.js';
import { counted, oneLine } from '../../protocol/text.js';
import { connection, mutate, REFUSAL } from '../client.js';
import { Failure, output } from '../output.js';
import { fitting, noSession, sessionNamed, type Wanted } from './choosing.js';
import { addressOf, postToLink, readLink, type Link } from './link.js';
import { noteTroubles } from './list.js';
import { allStored, SESSION_FIELDS, type Answered, type StoredSession } from './stored.js';

const MOST_A_CALL = 500;
const MOST_BYTES_A_CALL = MAX_DOCUMENT_BYTES * 0.9;

interface Options {
  agent?: string;
}

/** The server and the person that other commands use, in the form of a link. */
function asCaller(): Link {
  const { url, token } = connection();
  return { url, key: token, machine: readLink()?.machine ?? hostname() };
}

export async function syncSessions(wanted: Wanted): Promise<void> {
  const linked = process.env.SLUICE_TOKEN === undefined && !process.env.SLUICE_URL ? readLink() : undefined;
  const link = linked ?? asCaller();
  const found = await discover(dataFolder());
  const sessions = found.sessions.filter(fitting(wanted));
  await upload(link, sessions).catch((error: unknown) => {
    const isTokens = !linked && error instanceof Failure && error.code === 'unauthenticated';
    throw isTokens ? new Failure(error.code, `${link.url} refuses SLUICE_TOKEN.`) : error;
  });
  const [url, sent] = [addressOf(link), sessions.length];
  const text = `Sent ${counted(sent, 'session')} to ${url}. Only you see one until you share it.`;
  output.result({ url, sent }, text);
  noteTroubles(found.tools);
}

async function upload(link: Link, sessions: FoundSession[]): Promise<void> {
  for (const some of batchesOf(sessions))
    await postToLink(link, '/api/sessions', { machine: link.machine, sessions: some });
}

/** There is always one, so that a key that is refused shows also where there is nothing to send. */
function* batchesOf(sessions: FoundSession[]): Generator<FoundSession[]> {
  let [batch, bytes] = [[] as FoundSession[], 0];
  for (const session of sessions) {
    const size = Buffer.byteLength(JSON.stringify(session));
    if (batch.length === MOST_A_CALL || bytes + size > MOST_BYTES_A_CALL) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(session);
    bytes += size;
  }
  yield batch;
}

const storedLike = (typed: string) => allStored({ query: typed.trim(), whose: 'mine' });

/** The caller's session as the server has it. If it is in a store here, that one is sent first, as it is now. */
export async function sessionOnServer(typed: string, agent?: string): Promise<StoredSession> {
  const [stored, { sessions: found }] = await Promise.all([storedLike(typed), discover(dataFolder())]);
  const here = sessionNamed(typed, agent, found);
  const isIt = (one: FoundSession) => one.agent === here?.agent && one.id === here.id;
  const session = sessionNamed<FoundSession>(typed, agent, [
    ...(here ? [here] : []),
    ...stored.filter((one) => !isIt(one)),
  ]);
  if (!session) throw noSession(typed);
  if (session === here) await upload(asCaller(), [here]);
  return storedNamed(session.id, session.agent);
}

async function storedNamed(typed: string, agent: string | undefined): Promise<StoredSession> {
  const session = sessionNamed(typed, agent, await storedLike(typed));
  if (session) return session;
  throw new Failure('not_found', `The server has no session of yours whose id starts with ${typed}.`);
}

async function change(
  call: string,
  variables: { key: string; board?: string | null },
  text: (now: Answered) => string,
) {
  const now = await mutate<Answered>(
    `mutation ($key: String!${'board' in variables ? ', $board: String' : ''}) {
      result: ${call} { ... on AgentSession { ${SESSION_FIELDS} } ${REFUSAL} }
    }`,
    variables,
  );
  output.result(now, `${oneLine(now.title || now.id)}: ${text(now)}`);
}

const SHARE = 'shareAgentSession(key: $key, boardId: $board)';

export async function shareSession(typed: string, board: string, { agent }: Options): Promise<void> {
  const { key } = await sessionOnServer(typed, agent);
  await change(SHARE, { key, board }, ({ sharedWith }) => `shared with the people of ${sharedWith}.`);
}

export async function unshareSession(typed: string, { agent }: Options): Promise<void> {
  const { key } = await storedNamed(typed, agent);
  await change(SHARE, { key, board: null }, () => 'only you see it.');
}

export async function dismissSession(typed: string, { agent }: Options): Promise<void> {
  const { key } = await storedNamed(typed, agent);
  await change('dismissAgentSession(key: $key)', { key }, ({ state }) => `${state}.`);
}

export async function forgetSession(typed: string, { agent }: Options): Promise<void> {
  const { key } = await storedNamed(typed, agent);
  await change('forgetAgentSession(key: $key)', { key }, () => 'the server has forgotten it. Its tool has not.');
}
