import { join } from 'node:path';
import { dataFolder, shipped } from '../../infra/config/paths.js';
import { fitText, SESSION_ROOM as ROOM } from '../../protocol/sessions/session.js';
import { subjectOf } from '../../protocol/sessions/subject.js';

/** Takes an agent's id and its process's as arguments, and an event on standard input. */
export const SENDER = shipped('server/dist/cli/hooks/send.js');

export const hooksFolder = () => join(dataFolder(), 'hooks');

/** As a tool gives it to a hook. */
export type HookInput = Record<string, unknown>;

/** A run has its own token, and a check a useless one. What they start is shown on their card. */
export const isUnderRun = () => /^(sluice_run_|none$)/.test(process.env.SLUICE_TOKEN ?? '');

const ASKING = ['PermissionRequest', 'Notification'];
const PROMPTING = ['UserPromptSubmit', 'BeforeAgent'];

const cut = (value: unknown, room: number) => (typeof value === 'string' ? fitText(value, room) : undefined);

/** All that leaves the machine of what a tool says: never a tool's output, a file's content or the agent's answer. */
export function essentialsOf(input: HookInput) {
  const name = cut(input.hook_event_name, ROOM.id) ?? '';
  return {
    hook_event_name: name,
    session_id: cut(input.session_id, ROOM.id),
    cwd: cut(input.cwd, ROOM.cwd),
    ...(input.transcript_path === null && { transcript_path: null }),
    ...(PROMPTING.includes(name) && {
      prompt: cut(input.prompt, ROOM.firstPrompt),
      task_description: cut(input.task_description, ROOM.title),
    }),
    ...(ASKING.includes(name) && {
      notification_type: cut(input.notification_type, ROOM.id),
      message: cut(input.message, ROOM.detail),
      tool_name: cut(input.tool_name, ROOM.id),
      tool_input: cut(subjectOf(input.tool_input ?? input.details), ROOM.detail),
    }),
  };
}

/** An editor's terminals inherit these from the one that started it, so each counts only in its own program. */
const TERMINALS = new Map([
  ['tmux', ['TMUX', 'TMUX_PANE']],
  ['iTerm.app', ['TERM_SESSION_ID']],
  ['Apple_Terminal', ['TERM_SESSION_ID']],
  ['WezTerm', ['WEZTERM_UNIX_SOCKET', 'WEZTERM_PANE']],
]);
const PANES_WITHIN = ['STY', 'WINDOW', 'ZELLIJ_SESSION_NAME', 'ZELLIJ_PANE_ID'];

/** A new session closes the last one in its terminal, so no answer is better than one that two terminals share. */
export function terminalOf(env: NodeJS.ProcessEnv): string | undefined {
  const names = TERMINALS.get(env.TERM_PROGRAM ?? '');
  if (!names?.every((name) => env[name])) return undefined;
  return [...names, ...PANES_WITHIN].flatMap((name) => env[name] ?? []).join(' ');
}
