import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** A tool whose settings can hold hooks. Its id is also its command. */
export interface HookTool {
  id: string;
  name: string;
  folder: () => string;
  file: string;
  /** Only those that change a session's state, each with its matcher if it needs one. */
  events: Record<string, string | null>;
  /** What a hook's entry holds beside its command. */
  options: object;
}

const placeIn = (variable: string, ...usual: string[]) => {
  const given = process.env[variable];
  return given ? resolve(given) : join(homedir(), ...usual);
};

const always = (...events: string[]) => Object.fromEntries(events.map((event) => [event, null]));

export const CLAUDE: HookTool = {
  id: 'claude',
  name: 'Claude Code',
  folder: () => placeIn('CLAUDE_CONFIG_DIR', '.claude'),
  file: 'settings.json',
  events: {
    ...always('SessionStart', 'UserPromptSubmit', 'PermissionRequest'),
    Notification: 'permission_prompt',
    // Unlike PostToolUse, PostToolBatch also follows a call that failed, or that was denied with a comment.
    ...always('PostToolBatch', 'Stop', 'StopFailure', 'Interrupt', 'SessionEnd'),
  },
  options: { timeout: 3 },
};

export const CODEX: HookTool = {
  id: 'codex',
  name: 'Codex',
  folder: () => placeIn('CODEX_HOME', '.codex'),
  file: 'hooks.json',
  events: always(
    'SessionStart',
    'UserPromptSubmit',
    'PermissionRequest',
    'PostToolUse',
    'Stop',
    'Interrupt',
    'SessionEnd',
  ),
  options: { timeout: 3 },
};

export const GEMINI: HookTool = {
  id: 'gemini',
  name: 'Gemini CLI',
  folder: () => join(placeIn('GEMINI_CLI_HOME'), '.gemini'),
  file: 'settings.json',
  events: always('SessionStart', 'BeforeAgent', 'Notification', 'AfterTool', 'AfterAgent', 'SessionEnd'),
  options: { name: 'sluice', timeout: 3000 },
};

export const HOOK_TOOLS = [CLAUDE, CODEX, GEMINI];

export const settingsFileOf = (tool: HookTool) => join(tool.folder(), tool.file);
