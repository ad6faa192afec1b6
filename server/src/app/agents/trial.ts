import { randomUUID } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { noop, withTimeout } from 'es-toolkit';
import { AgentSession, type SessionListener } from '../../infra/acp/agent-session.js';
import type { Opening } from '../../infra/acp/opening.js';
import { startAgent } from '../../infra/acp/start-agent.js';
import type { Config } from '../../infra/config/config.js';
import type { Executors } from '../../infra/executors/executors.js';
import type { Agent } from '../../protocol/agent.js';
import type { ContainerSettings } from '../../protocol/settings/container.js';
import type { ExecutorName } from '../../protocol/settings/sandbox.js';

const DEAF = { onEntry: noop, onProgress: noop, onUsage: noop, onUsed: noop, mayUse: () => Promise.resolve(false) };

export interface Ground {
  config: Config;
  executors: Executors;
  executor: ExecutorName;
  container?: ContainerSettings;
}

interface Particulars extends Partial<Pick<Opening, 'mode' | 'key'> & Pick<SessionListener, 'onEntry'>> {
  variablesIn: (cwd: string) => Record<string, string>;
  limitMs: number;
}

/** Starts an agent in an empty folder, where it is allowed nothing, and opens a session. It throws as a run would. */
export async function inTrialSession<Result>(
  agent: Agent,
  { config, executors, executor, container }: Ground,
  { variablesIn, limitMs, onEntry = noop, mode = null, key }: Particulars,
  work: (session: AgentSession) => Promise<Result>,
): Promise<Result> {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-doctor-')));
  let session: AgentSession | undefined;
  try {
    const confine = (found: Agent) => executors.get(executor, { writable: [cwd], for: found }, { container });
    const site = { server: config, cwd, secrets: variablesIn(cwd), confine, model: null, token: randomUUID() };
    const opened = (session = new AgentSession(agent, await startAgent(agent, site), { ...DEAF, onEntry }));
    return await withTimeout(async () => {
      await opened.open({ cwd, mcp: null, isSandboxed: executor !== 'host', model: null, mode, resume: null, key });
      return work(opened);
    }, limitMs);
  } finally {
    await session?.close();
    rmSync(cwd, { recursive: true, force: true });
  }
}
