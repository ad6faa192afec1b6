import which from 'which';
import type { Discovery, FoundSession, SessionTool } from '../../protocol/sessions/session.js';
import { messageOf } from '../../protocol/text.js';
import { look, realPathOf } from '../executors/sandbox/paths.js';
import { ParseCache, stampOf } from './cache.js';
import type { Declarations } from './declarations.js';
import { Pace } from './pace.js';
import { ownToolsIn, SHIPPED_TOOLS } from './places.js';
import type { Reading } from './reading.js';
import { Scan } from './scan.js';
import { firstPlace, type Tool } from './tool.js';
import { BUILT_IN } from './tools/built-in.js';
import { toolOf } from './tools/declared.js';

/** The sessions in this user's stores, newest first, without Sluice's own runs. `home` is the data folder. */
export async function discover(home: string, env = process.env): Promise<Discovery> {
  const pace = new Pace();
  const declared = await declarationsOf(home, pace);
  const own = [`${home}/`, `${realPathOf(home)}/`];
  const isRun = ({ cwd }: FoundSession) => own.some((folder) => cwd.startsWith(folder));

  const found: FoundSession[] = [];
  const tools: SessionTool[] = [];
  for (const tool of [...BUILT_IN, ...declared.tools.map(toolOf)]) {
    const cache = await ParseCache.open(home, tool.id, tool.declaration, pace);
    const { readings, problem } = await readStore(tool, new Scan(env, cache, pace));
    const sessions = new Map<string, FoundSession>();
    let skipped = 0;
    await pace.each(readings, (one) => {
      if (one === 'skipped') skipped++;
      if (typeof one === 'string' || isRun(one)) return;
      // A session that was resumed or moved may be in two files.
      if (one.updatedAt >= (sessions.get(one.id)?.updatedAt ?? -Infinity)) sessions.set(one.id, one);
    });
    for (const one of sessions.values()) found.push(one);
    const { id, name, declaration } = tool;
    const isInstalled = isHere(tool, env);
    tools.push({ id, name, isInstalled, isVerified: !declaration, sessions: sessions.size, skipped, problem });
  }
  if (declared.problem) tools.push({ ...TOOL_FILE, problem: declared.problem });
  return { sessions: found.sort((a, b) => b.updatedAt - a.updatedAt), tools };
}

/** Stands for the tools that the user's file would have declared. */
const TOOL_FILE = {
  id: 'tools.yaml',
  name: 'Your tools',
  isInstalled: false,
  isVerified: false,
  sessions: 0,
  skipped: 0,
};

async function readStore(tool: Tool, scan: Scan): Promise<{ readings: Reading[]; problem: string | null }> {
  try {
    const readings = await tool.sessionsIn(scan);
    await scan.cache.save();
    return { readings, problem: null };
  } catch (error) {
    return { readings: [], problem: messageOf(error) };
  }
}

function isHere({ command, declaration }: Tool, env: NodeJS.ProcessEnv): boolean {
  if (command && which.sync(command, { nothrow: true, path: env.PATH })) return true;
  return declaration?.detect?.dirs?.some((folder) => look(firstPlace(env, folder) ?? '')) ?? false;
}

/** To load YAML and check a schema takes longer than to list 10,000 sessions, so these are cached too. */
async function declarationsOf(home: string, pace: Pace): Promise<Declarations> {
  const cache = await ParseCache.open(home, '_declarations', null, pace);
  const path = ownToolsIn(home);
  const own = look(path);
  const stamp = [stampOf(look(SHIPPED_TOOLS)), stampOf(own), own?.mode, own?.uid].join(' ');
  const known = cache.get(path, stamp) as Declarations | undefined;
  if (known) return known;

  const declarations = cache.set(path, stamp, (await import('./declarations.js')).declarationsIn(home));
  await cache.save();
  return declarations;
}
