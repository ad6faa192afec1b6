import * as acp from '@agentclientprotocol/sdk';
import type { Agent } from '../../protocol/agent.js';
import { GUARDING_RULES, KEY_METHOD } from '../../protocol/model.js';
import { isBuiltIn } from '../../protocol/own-agent.js';
import type { Permissions } from '../../protocol/settings/permissions.js';
import { SessionChoices } from './session-choices.js';
import { MCP_SERVER_NAME } from './tool-use.js';

/** The mode in which most agents ask before they act. Some of them start in one that does not. */
const ASKING_MODE = 'default';

const { initialize, authenticate, session } = acp.methods.agent;

type Peer = acp.ClientConnection['agent'];

export interface Opening {
  cwd: string;
  /** Null for a session that will not be prompted. */
  mcp: { url: string; token: string } | null;
  isSandboxed: boolean;
  /** Null leaves these to the agent's definition. */
  model: string | null;
  mode: string | null;
  /** Its model's. In its environment, its commands could read it from the sandbox's first process. */
  key?: string;
  permissions?: Permissions;
  /** A session to go on with. If the agent cannot, a new one begins. */
  resume: string | null;
  /** What that session has cost so far. An agent that reports only a session's whole cost needs this taken off. */
  spentUsd?: number;
}

export async function openSession(peer: Peer, agent: Agent, opening: Opening) {
  const { cwd, mcp, resume, key, permissions: { deny = [], ask = [] } = {} } = opening;
  // No `fs` capability: agents that are offered it read before they write, and then cannot create files.
  const { agentCapabilities } = await peer.request(initialize, { protocolVersion: acp.PROTOCOL_VERSION });
  if (key) await peer.request(authenticate, { methodId: KEY_METHOD, _meta: { [KEY_METHOD]: { apiKey: key } } });
  const headers = [{ name: 'Authorization', value: `Bearer ${mcp?.token}` }];
  const place: acp.NewSessionRequest = {
    cwd,
    mcpServers: mcp ? [{ type: 'http', name: MCP_SERVER_NAME, url: mcp.url, headers }] : [],
    ...(isBuiltIn(agent) && { _meta: { [GUARDING_RULES]: [...deny, ...ask] } }),
  };
  const earlier = resume === null ? undefined : await reopen(peer, agentCapabilities, { ...place, sessionId: resume });
  const { sessionId, ...offered } = earlier ?? (await peer.request(session.new, place));
  // After a resume too, when some agents are back in the mode that they start in.
  await configure(new SessionChoices(peer, sessionId, offered), agent, opening);
  return { sessionId, resumed: earlier !== undefined, tellsSignIn: Boolean(agentCapabilities?.auth?.status) };
}

async function reopen(peer: Peer, can: acp.AgentCapabilities | undefined, request: acp.LoadSessionRequest) {
  const ways = [can?.sessionCapabilities?.resume && session.resume, can?.loadSession && session.load];
  for (const method of ways.filter((way) => typeof way === 'string')) {
    try {
      return { ...(await peer.request(method, request)), sessionId: request.sessionId };
    } catch (error) {
      // It has lost the session. If more than that is wrong, a new session fails too, and says so.
      if (!(error instanceof acp.RequestError)) throw error;
    }
  }
  return undefined;
}

async function configure(choices: SessionChoices, agent: Agent, { model, mode, isSandboxed }: Opening) {
  // The model goes first, because it can change which modes there are.
  if (model !== null && !agent.model_args) await choices.choose('model', model);
  const wanted = mode ?? (isSandboxed ? agent.sandbox_mode : undefined) ?? agent.mode;
  if (wanted !== undefined || choices.offers('mode', ASKING_MODE)) await choices.choose('mode', wanted ?? ASKING_MODE);
}
