import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { messageOf } from '../../protocol/text.js';
import { member, treeOf } from './json-text.js';
import { commandFor, script, scriptFile } from './script.js';
import { readSettings } from './settings-file.js';
import { hasHooks, hooksIn } from './settings.js';
import { CODEX, settingsFileOf, type HookTool } from './tools.js';

export interface HookStatus {
  tool: string;
  file: string;
  state: 'installed' | 'absent' | 'outdated' | 'untrusted' | 'disabled' | 'unreadable';
  /** What a person has to do before the hooks work. */
  remedy: string | null;
}

const TRUST = 'Codex runs no hook until you trust it. Start codex, and at "Hooks need review" trust the new ones.';

export function statusOf(tool: HookTool): HookStatus {
  const file = settingsFileOf(tool);
  const is = (state: HookStatus['state'], remedy: string | null = null) => ({ tool: tool.id, file, state, remedy });
  try {
    const text = readSettings(file);
    if (!text || hooksIn(text).length === 0) return is('absent');
    if (!hasHooks(text, tool, commandFor(tool)) || readSettings(scriptFile()) !== script())
      return is(
        'outdated',
        `The hooks are from another Sluice, Node or data folder. Run: sluice hooks install ${tool.id}`,
      );
    const off = switchedOff(text);
    if (off) return is('disabled', `${tool.name} runs no hooks while ${file} has ${off}.`);
    return tool === CODEX && !isTrusted(file, text) ? is('untrusted', TRUST) : is('installed');
  } catch (error) {
    return is('unreadable', `Cannot read the settings of ${tool.name}: ${messageOf(error)}`);
  }
}

function switchedOff(text: string): string | undefined {
  const root = treeOf(text);
  if (member(root, 'disableAllHooks')?.value === true) return 'disableAllHooks: true';
  return member(member(root, 'hooksConfig'), 'enabled')?.value === false ? 'hooksConfig.enabled: false' : undefined;
}

/** Whether a person has trusted a hook in each of these places. If one has changed since, Codex asks again itself. */
function isTrusted(file: string, text: string): boolean {
  const config = join(CODEX.folder(), 'config.toml');
  const { hooks } = parseToml(existsSync(config) ? readFileSync(config, 'utf8').trimStart() : '') as {
    hooks?: { state?: Record<string, { trusted_hash?: string } | undefined> };
  };
  return hooksIn(text).every(({ event, groupPlace, place }) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return hooks?.state?.[`${file}:${name}:${groupPlace}:${place}`]?.trusted_hash;
  });
}
