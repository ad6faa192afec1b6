import { posix } from 'node:path';
import { isTouch } from '../../src/protocol/permissions/act.js';
import { actsOf } from '../../src/protocol/permissions/acts-of.js';
import { CREDENTIALS } from '../../src/protocol/permissions/hard-denials.js';
import { judge } from '../../src/protocol/permissions/judge.js';

// Commands here are only judged. None is run, and none of these places exists.

export const DATA = '/home/ann/.sluice';
export const WORKTREE = `${DATA}/repos/shop/worktrees/SHOP-1`;

const PLACES = {
  worktree: WORKTREE,
  git: `${DATA}/repos/shop/work.git`,
  data: DATA,
  home: '/home/ann',
  credentials: CREDENTIALS.map((path) => `/home/ann/${path}`),
  scratch: ['/tmp', '/home/ann/.cache'],
};

export const use = (fields) => ({ mcp: null, isSluices: false, paths: [], command: null, cwd: null, ...fields });

/** On a disk with no links, where every file exists but those named `absent`. */
export function verdictOn(executor, request, permissions = {}) {
  const places = { ...PLACES, isSandboxed: executor === 'sandbox' };
  const call = use(typeof request === 'string' ? { kind: 'execute', command: request } : request);
  const resolved = (act) => ({ ...act, path: posix.resolve(act.written), exists: !act.written.includes('absent') });
  const acts = actsOf(call, places).map((act) => (isTouch(act) ? resolved(act) : act));
  return judge(acts, permissions, places)[0];
}

export const EVERYTHING = { allow: ['run', 'read', 'edit', 'env', 'mcp', 'fetch', 'other'] };
