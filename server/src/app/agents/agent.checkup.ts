import { randomUUID } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { noop, TimeoutError, withTimeout } from 'es-toolkit';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { AgentSession } from '../../infra/acp/agent-session.js';
import { startAgent } from '../../infra/acp/start-agent.js';
import type { Config } from '../../infra/config/config.js';
import type { Executors } from '../../infra/executors/executors.js';
import { signInAdvice, type Agent } from '../../protocol/agent.js';
import type { ContainerSettings } from '../../protocol/settings/container.js';
import type { ExecutorName } from '../../protocol/settings/sandbox.js';
import { list, messageOf } from '../../protocol/text.js';
import type { AgentView } from '../boards/agents.service.js';
import { failed, found, type Finding } from './finding.js';

const LIMIT_MS = 60_000;
const DEAF = { onEntry: noop, onProgress: noop, onUsage: noop, onUsed: noop, mayUse: () => Promise.resolve(false) };

export interface Trial {
  config: Config;
  executors: Executors;
  executor: ExecutorName;
  container?: ContainerSettings;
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

async function trySession(agent: AgentView, { config, executors, executor, container, secretsOf }: Trial) {
  const secrets = agent.boards[0] ? await secretsOf(agent.boards[0]) : {};
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-doctor-')));
  let session: AgentSession | undefined;
  try {
    const confine = (found: Agent) => executors.get(executor, { writable: [cwd], for: found }, { container });
    const process = await startAgent(agent, {
      server: config,
      cwd,
      secrets,
      confine,
      model: null,
      token: randomUUID(),
    });
    const opened = (session = new AgentSession(agent, process, DEAF));
    return await withTimeout(async () => {
      await opened.open({ cwd, mcp: null, isSandboxed: executor !== 'host', model: null, mode: null, resume: null });
      return opened.isSignedIn();
    }, LIMIT_MS);
  } finally {
    await session?.close();
    rmSync(cwd, { recursive: true, force: true });
  }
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
