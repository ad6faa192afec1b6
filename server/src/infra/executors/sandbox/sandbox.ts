import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Agent } from '../../../protocol/agent.js';
import type { ContainerSettings } from '../../../protocol/settings/container.js';
import type { SandboxSettings } from '../../../protocol/settings/sandbox.js';
import { messageOf } from '../../../protocol/text.js';
import type { Launch } from '../contained-process.js';
import { stateOf } from './agent-state.js';
import { cacheVariables } from './caches.js';
import { enclose, SandboxFault, type Enclosure } from './enclosure.js';
import { expanded, rulesFor } from './paths.js';
import { outside, withoutRedirected, type Rule } from './rules.js';
import { secretsOfCheckout, shownWithoutSecrets, survey, type Survey } from './survey.js';

/** How soon a toolchain that was just installed is seen. */
const SURVEY_MS = 5_000;

/** What an image has its own of. A package that npm installed there is no part of the system. */
const IN_IMAGE = /^\/(usr|s?bin|lib\d*|etc|nix|gnu)(?!.*\/node_modules\/)(\/|$)/;

/** What one command may reach. */
export interface Access {
  writable: readonly string[];
  /** These hold inside the writable ones too. */
  readable?: readonly string[];
  /**
   * Whose command it is: a check's, a person's, or that of an agent, whose `command` is a full path. With none it is Sluice's own,
   * which gets no toolchains, caches or board settings.
   */
  for?: 'check' | 'person' | Agent;
}

/** What all of a board's commands have in common. */
export interface Grounds {
  settings?: SandboxSettings;
  container?: ContainerSettings;
  /** The objects that its checkouts and worktrees borrow. */
  borrowed?: readonly string[];
  /** The user's own copies of the board's repositories, where they are on this machine. */
  sources?: readonly string[];
  caches?: string;
}

/** Decides what a command sees. Nothing is there unless a rule shows it. */
export class Sandbox {
  private readonly surveys: LRUCache<string, Survey>;

  constructor(home: string, agentsState: readonly string[]) {
    this.surveys = new LRUCache({ max: 1, ttl: SURVEY_MS, memoMethod: () => survey(home, agentsState) });
  }

  /** With `inImage`, the system and the toolchains are an image's, and not this machine's. */
  around(launch: Launch, access: Access, grounds: Grounds, inImage?: typeof enclose): Enclosure {
    const box = inImage ?? enclose;
    const rulesWith = (more: string[]) =>
      this.rulesAround(launch, { ...access, writable: [...access.writable, ...more] }, grounds, inImage !== undefined);
    try {
      const caches = access.for && grounds.caches && join(grounds.caches, access.for === 'check' ? 'checks' : 'agents');
      if (!caches) return box(launch, rulesWith([]));
      mkdirSync(caches, { recursive: true });
      return box({ ...launch, env: { ...launch.env, ...cacheVariables(caches) } }, rulesWith([caches]));
    } catch (error) {
      throw error instanceof SandboxFault ? error : new SandboxFault(messageOf(error));
    }
  }

  /** Of two rules for one path, the later holds. */
  private rulesAround({ env }: Launch, access: Access, grounds: Grounds, hasImage: boolean): Rule[] {
    const { settings, borrowed = [], sources = [] } = grounds;
    const machine = this.surveys.memo('machine');
    const agent = typeof access.for === 'string' ? undefined : access.for;
    const { readable, writable, hidden } = (access.for && settings) ?? {};
    const unwanted = rulesFor('hide', expanded(hidden));
    const secrets = [...rulesFor('hide', sources.flatMap(secretsOfCheckout)), ...machine.secrets];
    const program = agent ? programOf(agent, env, machine, secrets) : [];
    const found = hasImage
      ? program.filter(({ path }) => !IN_IMAGE.test(path))
      : [...(access.for ? machine.tools : []), ...program];
    const rules = [
      ...rulesFor('hide', sources),
      ...(hasImage ? [] : machine.system),
      ...outside(found, unwanted),
      ...secrets,
      ...machine.private,
      ...rulesFor('read', expanded(readable)),
      ...rulesFor('write', expanded(writable)),
      ...outside(agent ? stateOf(agent, env) : [], unwanted),
      ...unwanted,
      ...machine.data,
      ...rulesFor('write', access.writable),
      ...rulesFor('read', [...borrowed, ...(access.readable ?? [])]),
    ];
    return withoutRedirected(rules);
  }
}

/** A secret stays hidden although an argument names it. */
function programOf({ command, args = [] }: Agent, env: NodeJS.ProcessEnv, machine: Survey, secrets: Rule[]): Rule[] {
  const { programs, adapters } = machine;
  const path = env.PATH === process.env.PATH ? [] : programs.onPath(env.PATH);
  return [
    ...shownWithoutSecrets([adapters, ...path, ...programs.around(command)]),
    ...outside(shownWithoutSecrets(programs.namedIn(args)), secrets),
  ];
}
