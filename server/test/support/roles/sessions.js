import { Reporter, sessionsOf } from '../sessions.js';
import { ANY_PERSON, PEOPLE, TEAM } from './callers.js';

// The rows of table.js that concern a person's own agent sessions.

const none = () => ({});

async function aSession(stage, caller = 'owner') {
  const [client, id] = [stage.callers[caller], stage.fresh('session-')];
  await (await Reporter.of(client)).event(id, 'SessionStart');
  return { key: (await sessionsOf(client, { query: id, isReported: true }))[0].key };
}

const onTheBoard = async (stage, caller) => ({ ...(await aSession(stage, caller)), boardId: stage.key });

const aKey = async (stage, caller = 'owner') => ({ id: (await Reporter.of(stage.callers[caller])).keyId });

export const SESSIONS = {
  queries: {
    adoptionPreview: [TEAM, onTheBoard],
    agentSession: [ANY_PERSON, aSession],
    agentSessions: [ANY_PERSON, none],
    liveRuns: [ANY_PERSON, none],
    sessionDiscovery: [ANY_PERSON, none],
    sessionKeys: [ANY_PERSON, none],
  },
  mutations: {
    adoptAgentSession: [TEAM, onTheBoard],
    createSessionKey: [ANY_PERSON, () => ({ machine: 'laptop' })],
    dismissAgentSession: [ANY_PERSON, aSession],
    forgetAgentSession: [ANY_PERSON, aSession],
    revokeSessionKey: [ANY_PERSON, aKey],
    shareAgentSession: [PEOPLE, onTheBoard],
  },
  routes: {
    'POST /api/event': [ANY_PERSON, () => ({ body: { session_id: 'one', hook_event_name: 'Stop' } })],
    'POST /api/sessions': [ANY_PERSON, () => ({ body: { machine: 'laptop', sessions: [] } })],
    'POST /api/sessions/revoke-key': [[], () => ({ body: {} })],
  },
};
