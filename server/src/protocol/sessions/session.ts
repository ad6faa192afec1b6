/** `past` is a session that was found in its tool's store, and that no hook has reported. */
export const SESSION_STATES = ['needs_approval', 'working', 'done', 'idle', 'closed', 'past'] as const;
export type SessionState = (typeof SESSION_STATES)[number];

/** In characters. Longer titles and prompts are cut, and a longer id, folder or branch is refused. */
export const SESSION_ROOM = { id: 200, cwd: 4096, branch: 255, title: 200, firstPrompt: 8000, detail: 300 };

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

const CARD_WORKTREE = /\/repos\/[^/]+\/worktrees\/([A-Z][A-Z0-9]*-\d+)(?:\/|$)/;

/** The card whose worktree, in any data folder, holds this folder. A session that starts there is shown on that card. */
export const cardAt = (cwd: string): string | undefined => CARD_WORKTREE.exec(cwd)?.[1];
