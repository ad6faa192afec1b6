import { isPerson, type Actor } from '../actor.js';
import { forbidden } from '../refusal.js';
import { inert } from '../text.js';

/** `past` is a session that was found in its tool's store, and that no hook has reported. */
export const SESSION_STATES = ['needs_approval', 'working', 'done', 'idle', 'closed', 'past'] as const;
export type SessionState = (typeof SESSION_STATES)[number];

/** In characters. Longer titles and prompts are cut, and a longer id, folder or branch is refused. */
export const SESSION_ROOM = {
  agent: 60,
  machine: 100,
  id: 200,
  cwd: 4096,
  branch: 255,
  title: 200,
  firstPrompt: 8000,
  detail: 300,
};

/** A session as its tool's store has it. Times are in milliseconds since 1970. */
export interface FoundSession {
  agent: string;
  /** The tool's own. */
  id: string;
  /** Empty if the tool does not say. */
  cwd: string;
  title: string;
  firstPrompt: string;
  branch: string | null;
  startedAt: number;
  updatedAt: number;
}

export interface SessionTool {
  id: string;
  name: string;
  isInstalled: boolean;
  /** False for a tool that is only declared in YAML. */
  isVerified: boolean;
  sessions: number;
  /** Files that were truncated, empty or of an unknown kind. */
  skipped: number;
  /** Why its store could not be read at all. */
  problem: string | null;
}

/** What one look at a machine's stores found. */
export interface Discovery {
  sessions: FoundSession[];
  tools: SessionTool[];
}

/** People keep `repos/shop/worktrees/SHOP-12` too. Sluice's folder starts with the board's key, and ends as `mkdtemp` does. */
const CARD_WORKTREE = /\/repos\/([A-Z][A-Z0-9]*)-(?:[^/]+-)?[A-Za-z0-9]{6}\/worktrees\/(\1-\d+)(?:\/|$)/;

/** The card whose worktree, in any data folder, holds this folder. A session that starts there is shown on that card. */
export const cardAt = (cwd: string): string | undefined => CARD_WORKTREE.exec(cwd)?.[2];

/** The latest that a session can have been updated: the start of the year 9999. */
export const LAST_TIME = 253_370_764_800_000;

export const denySessions = (actor: Actor) =>
  isPerson(actor) ? undefined : forbidden(`Only a person has sessions, and this token's role is ${actor.role}.`);

/** The id of the tool that an event's `cli_type` names. AgentBoard's scripts leave it out for Claude Code. */
export const agentNamed = (type?: string | null) =>
  fitLine(type ?? '', SESSION_ROOM.agent)
    .toLowerCase()
    .replace(/^(claude|codex|gemini|qwen)[ _-]?(code|cli)$/, '$1') || 'claude';

/** Another program's text, cut to fit and so that Postgres can store it. */
export const fitText = (text: string, room: number) => text.slice(0, room).replaceAll('\0', '').toWellFormed();

export const fitLine = (text: string, room: number) => fitText(inert(text).replace(/\s+/g, ' ').trim(), room);

/** What to call a session in a line that must name it. */
export const nameOf = ({ title, agent, cwd }: Pick<FoundSession, 'title' | 'agent' | 'cwd'>) =>
  title || (cwd ? `${agent} in ${fitLine(cwd, SESSION_ROOM.title)}` : agent);
