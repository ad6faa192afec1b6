import { posix } from 'node:path';
import { isWithin } from '../path-containment.js';
import { isTouch, type Act, type Places, type ResolvedTouch, type Run } from './act.js';

export type Effect = 'allow' | 'ask' | 'deny';

/** Agents take commands and permissions from these, so an edit to one could end the asking. */
const AGENT_SETTINGS = /(^|\/)(\.claude|\.codex|\.gemini|\.qwen|\.opencode|\.mcp\.json|opencode\.jsonc?)(\/|$)/i;

const HARMLESS_VARIABLE = /^(CI|NODE_ENV|NO_COLOR|FORCE_COLOR|LANG|LC_ALL|TZ|RUST_BACKTRACE|PYTHONUNBUFFERED)$/;

/** Programs that only read the files that they name, with the options that follow no link and name no other file. */
const READ_ONLY = new Map(
  Object.entries({
    pwd: /^-[LP]$/,
    ls: /^-[1aAdFhlrRSt]+$/,
    cat: /^-[Abens]+$/,
    head: /^-[nc]?\d*$/,
    tail: /^-[nc]?\d*$/,
    wc: /^-[clmw]+$/,
    grep: /^(-[cEFhHiIlLnoqrsvwx]+|-[ABCm]\d*|--(include|exclude|exclude-dir)=.*)$/,
  }),
);

/** What happens to an act that no rule speaks of. */
export function defaultFor(act: Act, places: Places): Effect {
  if (act.kind === 'mention') return 'allow';
  if (isTouch(act)) return forPath(act, places);
  // An MCP server can act far from this machine, where no sandbox reaches.
  if (places.isSandboxed) return act.kind === 'mcp' ? 'ask' : 'allow';
  if (act.kind === 'env') return HARMLESS_VARIABLE.test(act.name) ? 'allow' : 'ask';
  return act.kind === 'run' && (act.isWrapper || onlyReads(act)) ? 'allow' : 'ask';
}

function forPath({ kind, path, known }: ResolvedTouch, { isSandboxed, worktree, git, scratch }: Places): Effect {
  const isInWorktree = isWithin({ path, folder: worktree });
  if (kind === 'edit' && isInWorktree && AGENT_SETTINGS.test(posix.relative(worktree, path))) return 'ask';
  if (!isSandboxed) return isInWorktree && known === 'exactly' ? 'allow' : 'ask';
  const isWritable = [worktree, git, ...scratch].some((folder) => isWithin({ path, folder }));
  return kind === 'read' || isWritable || known === 'folder' ? 'allow' : 'deny';
}

function onlyReads({ words: [program, ...args] }: Run): boolean {
  const options = program?.isExact ? READ_ONLY.get(program.text) : undefined;
  return !!options && args.every(({ text, isExact }) => isExact && (!text.startsWith('-') || options.test(text)));
}
