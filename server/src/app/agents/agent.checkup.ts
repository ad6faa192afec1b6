import { TimeoutError } from 'es-toolkit';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { signInAdvice } from '../../protocol/agent.js';
import { list, messageOf } from '../../protocol/text.js';
import type { AgentView } from '../boards/agents.service.js';
import { failed, found, type Finding } from './finding.js';
import { inTrialSession, type Ground } from './trial.js';

const LIMIT_MS = 60_000;

export interface Trial extends Ground {
  /** A board's secrets for its agents, where an agent's key may be. */
  secretsOf: (boardKey: string) => Promise<Record<string, string>>;
}

/** Starts the agent as a run would, and opens a session. It sends no prompt, so no model is called. */
export async function checkAgent(agent: AgentView, trial: Trial): Promise<Finding[]> {
  const { id, path, version, advice, boards } = agent;
  const [start, signIn] = [`${id} start`, `${id} sign-in`];
  if (path === null) {
    if (boards.length === 0) return [found(start, 'unused', 'It is not installed, and no board uses it.', advice)];
    return [failed(start, `${agent.command} is not installed, and is used by ${list(boards)}.`, advice ?? '')];
  }
  const where = { host: 'on the host', sandbox: 'in the sandbox', container: `in ${trial.container?.image}` }[
    trial.executor
  ];
  const started = found(start, 'ok', `${path}${version ? ` (${version})` : ''} starts ${where}.`, advice);
  try {
    return [started, signInFinding(signIn, agent, await trySession(agent, trial))];
  } catch (error) {
    if (error instanceof TimeoutError) {
      return [failed(start, `${path} did not answer within ${LIMIT_MS / 1000} seconds.`, startAdvice(agent))];
    }
    if (!(error instanceof AgentFailure) || error.kind !== 'not_signed_in') {
      return [failed(start, messageOf(error), startAdvice(agent))];
    }
    return [started, failed(signIn, error.message.replace(signInAdvice(agent), '').trim(), signInAdvice(agent))];
  }
}

async function trySession(agent: AgentView, trial: Trial) {
  const secrets = agent.boards[0] ? await trial.secretsOf(agent.boards[0]) : {};
  return inTrialSession(agent, trial, { variablesIn: () => secrets, limitMs: LIMIT_MS }, (one) => one.isSignedIn());
}

function signInFinding(check: string, agent: AgentView, isSignedIn: boolean | undefined): Finding {
  if (isSignedIn === false) return failed(check, 'It says that it is not signed in.', signInAdvice(agent));
  if (isSignedIn ?? agent.signs_in_at_start) {
    return found(check, 'ok', 'It has credentials. Only a run shows whether its provider takes them.');
  }
  return found(check, 'unknown', 'It does not say before it is prompted, which would spend tokens.');
}

function startAdvice({ id, package: pinned, node }: AgentView): string {
  if (!pinned) return `Check that its command speaks ACP, and correct it with: sluice agent add ${id} -- COMMAND`;
  return `Install the pinned version${node ? `, using Node ${node} or newer` : ''}: sluice agent install ${id}`;
}
