import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Agent } from '../../../protocol/agent.js';
import type { SandboxSettings } from '../../../protocol/settings/sandbox.js';
import type { Launch } from '../contained-process.js';
import { prepareState } from './agent-state.js';
import { cacheVariables } from './caches.js';
import { enclose, type Enclosure } from './enclosure.js';
import { expanded, look, rulesFor } from './paths.js';
import { isWithin, type Rule } from './rules.js';
import { secretsOfCheckout, shownWithoutSecrets, survey, type Survey } from './survey.js';

/** How soon a toolchain that was just installed is seen. */
const SURVEY_MS = 5_000;

/** What one command may reach. */
export interface Access {
  writable: readonly string[];
  /** These hold inside the writable ones too. */
  readable?: readonly string[];
  /**
   * Whose command it is: a check's, or that of an agent, whose `command` is a full path. With none it is Sluice's own,
   * which gets no toolchains, caches or board settings.
   */
  for?: 'check' | Agent;
}

/** What all of a board's commands have in common. */
export interface Grounds {
  settings?: SandboxSettings;
  /** The objects that its checkouts and worktrees borrow. */
  borrowed?: readonly string[];
  /** The user's own repository, if it is on this machine. */
  source?: string;
  caches?: string;
}

/** Decides what a command sees. Nothing is there unless a rule shows it. */
export class Sandbox {
  private readonly surveys: LRUCache<string, Survey>;

  constructor(
    private readonly home: string,
    agentsState: readonly string[],
  ) {
    this.surveys = new LRUCache({ max: 1, ttl: SURVEY_MS, memoMethod: () => survey(home, agentsState) });
  }

  around(launch: Launch, access: Access, grounds: Grounds): Enclosure {
    const machine = this.surveys.memo('machine');
    const { settings = {}, borrowed = [], source } = grounds;
    const agent = access.for === 'check' ? undefined : access.for;
    const caches = access.for && grounds.caches && join(grounds.caches, agent ? 'agents' : 'checks');
    if (caches) mkdirSync(caches, { recursive: true });

    const { readable, writable, hidden } = access.for ? settings : {};
    const unwanted = rulesFor('hide', expanded(hidden));
    const found = [...(access.for ? machine.tools : []), ...(agent ? this.programOf(agent, launch, machine) : [])];
    // Of two rules for one path, the later holds.
    const rules = [
      ...rulesFor('hide', source ? [source, ...secretsOfCheckout(source)] : []),
      ...machine.system,
      ...outside(found, unwanted),
      ...machine.secrets,
      ...machine.private,
      ...rulesFor('read', expanded(readable)),
      ...rulesFor('write', expanded(writable)),
      ...(agent ? this.stateOf(agent, launch, machine) : []),
      ...unwanted,
      ...machine.data,
      ...rulesFor('write', [...access.writable, ...(caches ? [caches] : [])]),
      ...rulesFor('read', [...borrowed, ...(access.readable ?? [])]),
    ];
    return enclose({ ...launch, env: { ...launch.env, ...(caches && cacheVariables(caches)) } }, rules);
  }

  private programOf({ command, args = [] }: Agent, { env }: Launch, { programs }: Survey): Rule[] {
    const path = env.PATH === process.env.PATH ? [] : programs.onPath(env.PATH);
    return shownWithoutSecrets([
      join(this.home, 'agents'),
      ...path,
      ...programs.around(command),
      ...programs.namedIn(args),
    ]);
  }

  private stateOf(agent: Agent, { env }: Launch, { data, secrets }: Survey): Rule[] {
    const { state, guarded } = prepareState(agent, { ...process.env, ...env });
    const writable = rulesFor('write', state);
    const namedFiles = expanded(agent.env?.map((name) => `$${name}`)).filter((path) => look(path)?.isFile());
    // An agent can re-point a guarded path that is a link, and must gain no secret by that.
    const others = secrets.filter(({ path }) => !writable.some((own) => own.path === path));
    const reachable = rulesFor('read', guarded).filter(
      ({ path, links }) => links.length === 0 || ![...data, ...others].some((secret) => isWithin(path, secret.path)),
    );
    return [...rulesFor('read', namedFiles), ...writable, ...reachable];
  }
}

const outside = (rules: Rule[], folders: Rule[]) =>
  rules.filter(({ path }) => !folders.some((folder) => isWithin(path, folder.path)));
