import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../../src/protocol/text.js';
import { ROOT } from '../support/scratch.js';
import { idOf, OPENCODE_STORE, OPENCODE_TABLES, opencodeRows, STORES } from '../support/session-stores.js';
import { userWith } from './user.js';

/** Holds the database open as OpenCode does, and runs what it is sent. */
const WRITER = `
  const database = new (require('@photostructure/sqlite').DatabaseSync)(process.argv[1]);
  process.on('message', (sql) => process.send(database.exec(sql) ?? 'done')).on('disconnect', () => database.close());`;

const everythingIn = (home: string) =>
  readdirSync(home, { recursive: true, encoding: 'utf8' }).map((name) => {
    const stats = statSync(join(home, name));
    return [name, stats.mtimeMs, stats.isFile() && digest(readFileSync(join(home, name), 'latin1'))];
  });

test.each(['running', 'ended', 'killed'])('no store is changed or added to, with OpenCode %s', async (state) => {
  const user = userWith(...Object.entries(STORES).map(([agent, files]) => files(idOf(1), '/src/shop', agent)));
  // These mean something in the URI that SQLite is given.
  const env = { XDG_DATA_HOME: user.at('a #b?%20') };
  const path = join(env.XDG_DATA_HOME, 'opencode/opencode.db');
  mkdirSync(dirname(path), { recursive: true });
  const writer = spawn(process.execPath, ['-e', WRITER, path], { cwd: ROOT, stdio: [0, 1, 2, 'ipc'] });
  const exited = once(writer, 'exit');
  const run = (sql: string) => writer.send(sql) && once(writer, 'message');
  try {
    await run(OPENCODE_TABLES + opencodeRows('ses_1', '/src/shop', 'opencode'));
    await run(opencodeRows('ses_2', '/src/shop', 'A sub-agent', { parent: 'ses_1' }));
    if (state === 'ended') writer.disconnect();
    if (state === 'killed') writer.kill('SIGKILL');
    if (state !== 'running') await exited;
    expect(readdirSync(dirname(path))).toHaveLength(state === 'ended' ? 1 : 3);

    const before = everythingIn(user.home);
    expect(await user.titles(env)).toEqual(['claude', 'codex', 'gemini', 'opencode', 'qwen']);
    expect(everythingIn(user.home)).toEqual(before);

    if (state === 'running') {
      await run(opencodeRows('ses_3', '/src/shop', 'Mend it', { title: 'Only in the log' }));
      expect(await user.titles(env)).toContain('Only in the log');
    }
    if (state === 'killed') {
      rmSync(`${path}-shm`);
      rmSync(user.data, { recursive: true });
      await user.look(env);
      expect(readdirSync(dirname(path))).toEqual(['opencode.db', 'opencode.db-wal']);
    }
  } finally {
    writer.kill('SIGKILL');
  }
});

test('a database that is damaged is named, and the other stores are read', async () => {
  const user = userWith(STORES.claude(idOf(1), '/src/shop', 'One'), { [OPENCODE_STORE]: 'no database '.repeat(100) });
  expect((await user.tool('opencode'))?.problem).toMatch(/opencode\.db: .*file is not a database/);
  expect(await user.titles()).toEqual(['One']);
});
