import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createRepository } from '../server/test/support/repository.js';
import { calling, Editor, Replies } from '../server/test/support/own-agent.js';
import { scratchFolder } from '../server/test/support/scratch.js';
import { measure, median, report, sources } from './measure.js';

const ROUNDS = 100;

const megabytesOf = ({ child }) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024;

/** `sluice acp`, with Sluice's MCP tools, against a model on loopback that answers at once. */
export async function benchOwnAgent(sluice) {
  const model = new Replies();
  await model.start();
  const start = (api, ...more) => Editor.start(['--api', api, '--model', 'm1', '--endpoint', model.url, ...more]);
  const headers = [{ name: 'Authorization', value: `Bearer ${sluice.ownerToken}` }];
  const mcpServers = [{ type: 'http', name: 'sluice', url: `${sluice.url}/mcp`, headers }];

  const starts = [];
  while (starts.length < 11) {
    const began = performance.now();
    const editor = await start('anthropic');
    starts.push(performance.now() - began);
    await editor.stop();
  }
  report('from its start to the answer to initialize', `p50 ${median(starts).toFixed(0)} ms`, '500 ms');

  for (const api of ['anthropic', 'openai', 'compatible']) {
    const editor = await start(api);
    await editor.open({ 'long.js': 'export const price = 100;\n'.repeat(ROUNDS * 100) }, { mcpServers });
    const step = (n) =>
      n % 10 ? ['read', { path: 'long.js', offset: n * 100, limit: 100 }] : ['shell', { command: 'ls' }];
    model.give(...Array.from({ length: ROUNDS }, (_, n) => calling(step(n))));
    let most = 0;
    const watch = setInterval(() => (most = Math.max(most, megabytesOf(editor))), 100);
    await editor.prompt();
    clearInterval(watch);
    const last = `${Math.round(model.requests.at(-1).bytes / 1000)} KB`;
    report(`most memory in ${ROUNDS} rounds, ${api}, the last request ${last}`, `${most.toFixed(0)} MB`, '125 MB');
    await editor.stop();
  }

  const editor = await start('anthropic');
  for (const count of [5_000, 50_000]) {
    const cwd = createRepository(scratchFolder(), sources(count));
    ({ sessionId: editor.sessionId } = await editor.ask('new', { cwd, mcpServers: [] }));
    for (const call of [
      ['glob', { pattern: '*4999.js' }],
      ['grep', { pattern: '4999\\b' }],
      ['search', { query: 'export value 4999' }],
    ]) {
      const turn = () => (model.give(calling(call)), editor.prompt());
      report(`a turn with one ${call[0]}, ${count} files`, await measure(1, turn, { seconds: 2, warmUp: 0 }));
    }
    rmSync(cwd, { recursive: true });
  }
  await Promise.all([editor.stop(), model.stop()]);
}
