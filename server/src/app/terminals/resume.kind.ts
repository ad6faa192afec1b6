import { resolve } from 'node:path';
import { Injectable } from '@nestjs/common';
import which from 'which';
import { Catalog } from '../../infra/config/catalog.js';
import { Config } from '../../infra/config/config.js';
import { Executors } from '../../infra/executors/executors.js';
import { look } from '../../infra/executors/sandbox/paths.js';
import { resumeCommand } from '../../infra/sessions/resume-command.js';
import { denyAdmin } from '../../protocol/actor.js';
import { conflict, invalid, notFound, Refusal, unavailable } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { SessionsService } from '../sessions/sessions.service.js';
import { TerminalKinds, type Opening, type Plan } from './terminal.kinds.js';

/** With the agents' own variables, these say where the tools keep their sessions, and where hooks report. */
const PLACES = ['OPENCODE_DB', 'QWEN_HOME', 'QWEN_RUNTIME_DIR', 'SLUICE_HOME'];

/** A session that a lone server found on its own machine goes on there, for its owner, as if they had typed the command. */
@Injectable()
export class ResumeKind {
  constructor(
    private readonly sessions: SessionsService,
    private readonly executors: Executors,
    private readonly catalog: Catalog,
    private readonly config: Config,
    kinds: TerminalKinds,
  ) {
    kinds.set('resume', { withoutCard: (opening) => this.plan(opening) });
  }

  private async plan({ actor, request }: Opening): Promise<Plan | Refusal> {
    const session = denyAdmin(actor, null) ?? (await this.sessions.own(actor, request.sessionKey ?? ''));
    if (session instanceof Refusal) return session;
    const { agent, id, cwd, title, isLocal } = session;
    if (!isLocal || !this.config.isAlone)
      return conflict(`Sluice did not find it on this machine. Where it ran, run: sluice sessions resume ${id}`);
    const [name, ...args] = resumeCommand(agent, id, this.config.home) ?? [];
    if (!name) return invalid('Its tool declares no command to resume it, or its id is not safe to pass to one.');
    if (!look(cwd)?.isDirectory()) return notFound(`Its folder ${cwd} is gone. Make it again.`);
    const command = which.sync(name, { nothrow: true });
    if (!command) return unavailable(`${name} is not on the PATH that Sluice was started with.`);
    return {
      title: clip(title || name, 60),
      executor: this.executors.get('host', { writable: [] }),
      // An empty token is nobody's either, but it does not silence the session's hooks.
      launch: { command: resolve(command), args, cwd, env: { SLUICE_TOKEN: '' } },
      passEnv: [...(this.catalog.agents.get(agent)?.env ?? []), ...PLACES],
    };
  }
}
