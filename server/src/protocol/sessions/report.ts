import { isPlainObject } from 'es-toolkit';
import { Schema, TEXT } from '../documents/schema.js';
import { invalid, Refusal } from '../refusal.js';
import { digest } from '../text.js';
import { agentNamed, fitLine, fitText, SESSION_ROOM as ROOM } from './session.js';
import { subjectOf } from './subject.js';

/** What an event says has happened. A `sign` only shows that the session is alive. */
export type Happening = 'start' | 'prompt' | 'ask' | 'toolStart' | 'toolEnd' | 'stop' | 'interrupt' | 'exit' | 'sign';

/** One hook event, whichever tool sent it. */
export interface Report {
  agent: string;
  id: string;
  what: Happening;
  /** By the sender's clock. */
  stamp: number | null;
  cwd: string;
  machine: string;
  branch: string | null;
  terminal: string | null;
  title: string;
  prompt: string;
  asks: string;
  /** Tells one tool call from another. */
  call: string | null;
}

const HAPPENINGS = new Map<string, Happening>(
  Object.entries({
    sessionstart: 'start',
    userpromptsubmit: 'prompt',
    beforeagent: 'prompt',
    permissionrequest: 'ask',
    pretooluse: 'toolStart',
    beforetool: 'toolStart',
    posttooluse: 'toolEnd',
    posttoolusefailure: 'toolEnd',
    posttoolbatch: 'toolEnd',
    permissiondenied: 'toolEnd',
    aftertool: 'toolEnd',
    stop: 'stop',
    afteragent: 'stop',
    stopfailure: 'interrupt',
    interrupt: 'interrupt',
    sessionend: 'exit',
    before_exit: 'exit',
  } as const),
);

const ASKING_NOTICES = ['permission_prompt', 'ToolPermission'];

/** Claude Code prompts itself with this when work in the background ends. */
const OWN_PROMPT = '<task-notification>';

const TEXT_FIELDS = [
  'cwd',
  'cli_type',
  'task_description',
  'prompt',
  'message',
  'notification_type',
  'tool_name',
  'transcript_path',
  'term_session_id',
  'git_branch',
  'machine',
  'timestamp',
] as const;

type HookEvent = { hook_event_name: string; session_id: string } & {
  [field in (typeof TEXT_FIELDS)[number]]?: string | null;
};

const optional = (maxLength?: number) => ({ type: ['string', 'null'], maxLength });

const eventSchema = new Schema<HookEvent>({
  type: 'object',
  required: ['hook_event_name', 'session_id'],
  properties: {
    ...Object.fromEntries(TEXT_FIELDS.map((field) => [field, optional()])),
    hook_event_name: TEXT,
    session_id: { ...TEXT, maxLength: ROOM.id },
    cwd: optional(ROOM.cwd),
    git_branch: optional(ROOM.branch),
    cli_type: optional(ROOM.agent),
  },
});

/** Null for an event that is no session's. */
export function readReport(body: unknown): Report | Refusal | null {
  if (!isPlainObject(body)) return invalid('Send one JSON object, with hook_event_name and session_id.');
  // Anything else may be a tool's whole output, which is neither checked nor kept.
  const known = ['hook_event_name', 'session_id', ...TEXT_FIELDS].map((field): [string, unknown] => {
    const value: unknown = body[field];
    return [field, typeof value === 'string' ? fitText(value, ROOM.firstPrompt) : value];
  });
  const event = eventSchema.read({ value: Object.fromEntries(known) });
  if (event instanceof Refusal) return event;
  // eslint-disable-next-line no-restricted-globals -- It reads no clock.
  const stamp = event.timestamp ? Date.parse(event.timestamp) : null;
  if (Number.isNaN(stamp)) return invalid('timestamp must be an ISO time, such as 2027-01-02T05:10:25.953Z.');

  const agent = agentNamed(event.cli_type);
  // Codex names a session by starting a hidden one, which has no transcript.
  if (agent === 'codex' && event.transcript_path === null) return null;

  const [subject, prompt] = [subjectOf(body.tool_input), event.prompt?.trim() ?? ''];
  return {
    agent,
    id: event.session_id.trim(),
    what: happeningOf(event),
    stamp,
    cwd: event.cwd ?? '',
    machine: fitLine(event.machine ?? '', ROOM.machine),
    branch: event.git_branch?.trim() ? event.git_branch.trim() : null,
    terminal: event.term_session_id ? digest(event.term_session_id) : null,
    title: fitLine(event.task_description ?? '', ROOM.title),
    prompt: prompt.startsWith(OWN_PROMPT) ? '' : prompt,
    asks: fitLine([event.tool_name, subject].filter(Boolean).join(': ') || (event.message ?? ''), ROOM.detail),
    call: subject ? digest(`${event.tool_name ?? ''} ${subject}`) : null,
  };
}

function happeningOf({ hook_event_name, notification_type }: HookEvent): Happening {
  const name = hook_event_name.trim().toLowerCase();
  if (name === 'notification') return ASKING_NOTICES.includes(notification_type ?? '') ? 'ask' : 'sign';
  return HAPPENINGS.get(name) ?? 'sign';
}
