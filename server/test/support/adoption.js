import { randomUUID } from 'node:crypto';
import { Reporter, sessionsOf } from './sessions.js';
import { writeFiles } from './scratch.js';

export const PROMPT = 'Add percentage discounts.\n\nTen percent off 2000 cents is 1800.';

const WISH = '$key: String!, $boardId: String!, $branch: String, $repository: String';
const GIVEN = 'key: $key, boardId: $boardId, branch: $branch, repository: $repository';

export const adopt = (client, key, { key: boardId }, more) =>
  client.request(
    `mutation (${WISH}, $title: String) { adoptAgentSession(${GIVEN}, title: $title) {
      ... on Card { id lane title description repository adoption { agent by branch commit commits } history { text } }
      ... on Refusal { code message } } }`,
    { key, boardId, ...more },
  );

export const preview = (client, key, { key: boardId }, more) =>
  client.request(
    `query (${WISH}) { adoptionPreview(${GIVEN}) { title repository branch commit commits notes obstacle } }`,
    {
      key,
      boardId,
      ...more,
    },
  );

/** A session that this client's machine has told the server of. Returns its key. */
export async function reportedSession(client, fields) {
  const id = randomUUID();
  await new Reporter(client.url, client.token).upload([{ id, title: 'Discounts', firstPrompt: PROMPT, ...fields }]);
  return (await sessionsOf(client, { query: id }))[0].key;
}

/** Puts a session in the store of this user's Claude Code. Returns its id. */
export function storeSession(home, cwd, gitBranch) {
  const id = randomUUID();
  const row = { type: 'user', sessionId: id, cwd, gitBranch, timestamp: new Date(), message: { content: PROMPT } };
  writeFiles(home, { [`.claude/projects/shop/${id}.jsonl`]: `${JSON.stringify(row)}\n` });
  return id;
}

/** The keys of these stored sessions, once the server has found them. */
export async function keysOnceFound(sluice, ids) {
  const changes = sluice.subscribe('subscription { agentSessionsChanged }');
  while (!(await changes.next()).done) {
    const found = await sessionsOf(sluice.owner);
    const keys = ids.map((id) => found.find((one) => one.id === id && one.isLocal)?.key);
    if (keys.every(Boolean)) return changes.return().then(() => keys);
  }
}
