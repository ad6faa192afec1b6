import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { partition } from 'es-toolkit';
import which from 'which';
import { MANIFEST, shipped } from '../../config/paths.js';
import * as known from './known-paths.js';
import { expanded, look, realPathOf, rulesFor } from './paths.js';
import { Programs } from './programs.js';
import type { Rule } from './rules.js';

const CREDENTIAL = /auth|token|passw|secret|key|:\/\/[^/\s]*@/i;

/** What this machine has, as rules. It is the same for every board. */
export interface Survey {
  programs: Programs;
  /** Where Sluice installs agents. */
  adapters: string;
  /** Enough for git and the other commands that Sluice runs for itself. */
  system: Rule[];
  /** What agents and checks get as well. */
  tools: Rule[];
  private: Rule[];
  data: Rule[];
  secrets: Rule[];
}

export function survey(home: string, agentsState: readonly string[]): Survey {
  const privates = expanded(known.PRIVATE).filter((path) => path !== '/');
  const programs = new Programs([...privates, home]);
  const own = ['git', 'find', 'chmod'].flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  const [locked, open] = partition(expanded(known.REGISTRY_SETTINGS), holdsCredential);
  const tools = [
    ...known.SYSTEM_EXTRAS,
    ...expanded(known.TOOLCHAINS),
    ...open,
    ...programs.onPath(process.env.PATH),
    ...programs.around(process.execPath),
    // Not the folder itself, which may be a checkout with a backup or the team's settings in it.
    ...programs.around(shipped('package.json')).filter((path) => path !== realPathOf(shipped())),
    ...MANIFEST.files.map((path) => shipped(path)),
  ];
  const secrets = [
    ...expanded([...known.CREDENTIALS, ...agentsState]).filter((path) => realPathOf(path) !== realPathOf(home)),
    ...locked,
    // Any of these may be a link to somewhere else.
    ...known.SLUICES_SECRETS.map((name) => join(home, name)),
    ...(process.getuid?.() === 0 ? known.ROOTS_SECRETS : []),
  ];
  return {
    programs,
    adapters: join(home, 'agents'),
    system: rulesFor('read', [...known.SYSTEM, ...own.flatMap((program) => programs.around(program))]),
    tools: shownWithoutSecrets(tools),
    private: rulesFor('private', privates),
    data: rulesFor('hide', [home]),
    secrets: rulesFor('hide', secrets),
  };
}

/** A program may lie in a checkout, whose git settings and `.env` are no part of it. */
export function shownWithoutSecrets(paths: readonly string[]): Rule[] {
  const shown = rulesFor('read', [...new Set(paths)]);
  const inside = shown.filter(({ isFolder }) => isFolder).flatMap(({ path }) => secretsOfCheckout(path));
  return [...shown, ...rulesFor('hide', inside)];
}

export const secretsOfCheckout = (folder: string) => [
  join(folder, '.git'),
  ...[join(folder, '.env')].filter((path) => look(path)?.isFile()),
  ...[join(folder, '.npmrc'), join(folder, 'etc/npmrc')].filter(holdsCredential),
];

function holdsCredential(path: string): boolean {
  try {
    return look(path) !== undefined && CREDENTIAL.test(readFileSync(path, 'latin1'));
  } catch {
    return true;
  }
}
