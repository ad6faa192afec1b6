import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isOlder } from '../../infra/config/versions.js';
import { jsonIn } from '../../protocol/text.js';
import { Failure } from '../output.js';
import { dropLink, ensureLink } from '../sessions/connect.js';
import { hooksFolder } from './event.js';
import { commandFor, script, scriptFile } from './script.js';
import { planChange, replaceFile } from './settings-file.js';
import { hasHooks, withHooks, withoutHooks, type Blanks } from './settings.js';
import { CLAUDE, settingsFileOf, type HookTool } from './tools.js';

/** By file, since a person may give a tool another folder in another shell. */
type Ledger = Map<string, { tool: string; blanks?: Blanks }>;

/** Before it, one event that Claude Code does not know makes it ignore the whole file, with its permission rules. */
const OLDEST_CLAUDE = '2.1.101';

const ledgerFile = () => join(hooksFolder(), 'installed.json');

function readLedger(): Ledger {
  const entries = existsSync(ledgerFile()) ? jsonIn(readFileSync(ledgerFile(), 'utf8')) : [];
  if (Array.isArray(entries)) return new Map(entries);
  throw new Failure('invalid', `${ledgerFile()} is damaged. Delete it, and run this again.`);
}

const writeLedger = (ledger: Ledger) => replaceFile(ledgerFile(), JSON.stringify([...ledger]));

export async function install(tools: HookTool[]) {
  if (tools.includes(CLAUDE)) refuseOldClaude();
  const plan = (ledger: Ledger) => tools.map((tool) => planInstall(tool, ledger));
  // Once to refuse before a key is made, and again since a tool may have saved its settings meanwhile.
  plan(readLedger());
  const link = await ensureLink();
  const ledger = readLedger();
  const changes = plan(ledger);

  mkdirSync(hooksFolder(), { recursive: true, mode: 0o700 });
  replaceFile(scriptFile(), script());
  writeLedger(ledger);
  for (const { make } of changes) make();
  return { link, changed: tools.filter((_, place) => changes[place]?.isChanged) };
}

function refuseOldClaude(): void {
  const { stdout } = spawnSync(CLAUDE.id, ['--version'], { encoding: 'utf8', timeout: 10_000 });
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (!version || !isOlder(version, OLDEST_CLAUDE)) return;
  const harm = `With these hooks, ${CLAUDE.name} ${version} would ignore all of ${settingsFileOf(CLAUDE)}.`;
  throw new Failure(
    'invalid',
    `${harm} Update it to ${OLDEST_CLAUDE} or later, or name other tools. No file was changed.`,
  );
}

function planInstall(tool: HookTool, ledger: Ledger) {
  const [file, command] = [settingsFileOf(tool), commandFor(tool)];
  return planChange(file, (before) => {
    const known = ledger.get(file)?.blanks;
    const { text, blanks } = hasHooks(before, tool, command)
      ? { text: before, blanks: known }
      : withHooks(withoutHooks(before, known), tool, command);
    ledger.set(file, { tool: tool.id, blanks });
    return text;
  });
}

/** The link goes with the last tool's hooks. */
export async function uninstall(tools: HookTool[]) {
  const ledger = readLedger();
  const recorded = [...ledger].filter(([, { tool }]) => tools.some(({ id }) => id === tool)).map(([file]) => file);
  const changes = [...new Set([...tools.map(settingsFileOf), ...recorded])].map((file) => ({
    file,
    ...planChange(file, (text) => withoutHooks(text, ledger.get(file)?.blanks)),
  }));
  for (const { file, make } of changes) {
    make();
    ledger.delete(file);
  }
  if (ledger.size > 0) writeLedger(ledger);
  else rmSync(hooksFolder(), { recursive: true, force: true });
  return {
    files: changes.filter(({ isChanged }) => isChanged).map(({ file }) => file),
    isKeyRevoked: ledger.size === 0 && (await dropLink()),
  };
}
