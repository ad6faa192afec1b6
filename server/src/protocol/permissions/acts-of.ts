import type { ToolUse } from '../tool-use.js';
import { exact, UNKNOWN, type Act, type Places, type Touch } from './act.js';
import { locate, touch } from './folder.js';
import { readShell } from './shell.js';

export type Request = Pick<ToolUse, 'kind' | 'mcp' | 'isSluices' | 'paths' | 'command' | 'cwd'>;

/** What a tool call would do. Its paths are yet to be resolved. */
export function actsOf(use: Request, { worktree, home }: Pick<Places, 'worktree' | 'home'>): Act<Touch>[] {
  const { kind, mcp, command, cwd } = use;
  if (use.isSluices || (kind === 'think' && command === null)) return [{ kind: 'own' }];
  if (mcp) return [{ kind: 'mcp', name: `${mcp.server}/${mcp.tool}` }];

  const top = { path: worktree, known: 'exactly' } as const;
  const pathOf = (path: string) => exact(path.replace(/^~(?=\/|$)/, () => home));
  const folder = cwd === null ? top : locate(top, pathOf(cwd));
  const touching = (how: Touch['kind'], words = use.paths.map(pathOf)) =>
    words.map((word) => ({ ...touch(how, folder, word, kind === 'delete'), isRelative: false }));
  const files = (how: Touch['kind']) => touching(how, use.paths.length > 0 ? undefined : [UNKNOWN]);

  const own = (): Act<Touch>[] => {
    if (/^(edit|delete|move)$/.test(kind)) return files('edit');
    if (kind === 'read' || kind === 'search') return files('read');
    if (kind !== 'execute') return [{ kind: kind === 'fetch' ? 'fetch' : 'other' }, ...touching('mention')];
    return command === null
      ? [{ kind: 'run', words: [UNKNOWN], bare: [UNKNOWN], isWrapper: false }]
      : touching('mention');
  };
  // Any tool may have an argument named `command`, so a harmless one does not speak for the tool.
  const start = cwd === null ? [] : touching('read', [exact(folder.path)]);
  return [...own(), ...start, ...(command === null ? [] : readShell(command, folder, home))];
}
