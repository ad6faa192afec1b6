import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { ROOT, writeFiles } from '../support/scratch.js';
import { OPENCODE_STORE } from '../support/session-stores.js';
import type { Sluice } from '../support/sluice.js';

const TEXT_STORES = ['.claude/projects', '.codex/sessions', '.gemini/tmp', '.qwen/projects'];
const CLAUDE = `server/test/system/agents/node_modules/@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}`;

/** A session in a card's worktree is a run's, and in a folder of any other name is a person's. */
export const byHand = (text: string) => text.replace(/([/-])worktrees([/-])/g, '$1by-hand$2');

/**
 * The environment of a user whose stores are what the server's agents wrote, with each worktree renamed. To start five
 * more agents for their sessions would take minutes.
 */
export function userWhoRanThemByHand({ env, folder }: Sluice) {
  const home = join(folder, 'by-hand');
  const within = (store: string) =>
    readdirSync(join(env.HOME, store), { recursive: true, encoding: 'utf8' }).map((name) => join(store, name));
  for (const path of [...TEXT_STORES.flatMap(within), '.codex/session_index.jsonl']) {
    if (!statSync(join(env.HOME, path), { throwIfNoEntry: false })?.isFile()) continue;
    writeFiles(home, { [byHand(path)]: byHand(readFileSync(join(env.HOME, path), 'utf8')) });
  }
  for (const path of within(join(OPENCODE_STORE, '..')).filter((path) => path.startsWith(OPENCODE_STORE))) {
    cpSync(join(env.HOME, path), join(home, path));
  }
  const database = new DatabaseSync(join(home, OPENCODE_STORE));
  database.exec("UPDATE session SET directory = replace(directory, '/worktrees/', '/by-hand/')");
  database.close();

  mkdirSync(join(home, 'bin'));
  symlinkSync(join(ROOT, CLAUDE, 'claude'), join(home, 'bin/claude'));
  return { HOME: home, SLUICE_HOME: join(home, '.sluice'), PATH: `${join(home, 'bin')}:${env.PATH}` };
}
