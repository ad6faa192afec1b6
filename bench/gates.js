// Times a move that runs its checks, less the time that the commands themselves took.
import { stringify } from 'yaml';
import { must, TestBoard } from '../server/test/support/board.js';
import { commit, fitnessFile, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../server/test/support/repository.js';
import { ANYWHERE, PLAN } from '../server/test/support/sample.js';
import { median, report } from './measure.js';
import { BUDGETS, checkoutOf } from './repositories.js';

const RULES = {
  'fitness/tests.md': fitnessFile(UNIT_TESTS, { name: 'lint', command: 'node --check src/total.js' }),
  ...BUDGETS,
};

const installing = (count) => ({
  '.sluice/config.yaml': stringify({ setup: `mkdir node_modules && cd node_modules && seq ${count} | xargs touch` }),
});

export const commandTime = ([fitness, criteria]) =>
  [
    ...fitness.detail.dimensions.flatMap(({ results }) => results.map((result) => result.duration_ms)),
    ...criteria.detail.criteria.flatMap(({ green, red }) => [green.durationMs, red?.durationMs ?? 0]),
  ].reduce((sum, ms) => sum + ms);

export async function benchGates(sluice) {
  for (const [files, installed, rounds, target] of [
    [5_000, 100, 15, '300 ms'],
    [5_000, 20_000, 15],
    [50_000, 100, 3],
  ]) {
    const board = await TestBoard.create(sluice, {
      via: 'mcp',
      repo: checkoutOf(sluice, files, { ...SHOP, ...RULES, ...installing(installed) }),
    });
    const timings = [];
    // The first card finds the pool cold. Each ends with a commit that the server has not seen, so nothing is reused.
    for (let round = 0; round <= rounds; round++) {
      const { id, worktree } = await board.cardBuilt(GOOD_CHANGE, { ...PLAN, ...ANYWHERE });
      commit(worktree, { 'src/0/0.js': `// Card ${round}\n` });
      const began = performance.now();
      await must(board.builder.move(id, 'review'));
      const whole = performance.now() - began;
      const commands = commandTime(await sluice.owner.evidence(id));
      timings.push({ overhead: whole - commands, commands });
    }
    const [cold, ...warm] = timings;
    const p50 = (key) => median(warm.map((one) => one[key])).toFixed(0);
    const size = `${files.toLocaleString('en')} files, ${installed.toLocaleString('en')} installed`;
    report(`gate overhead, warm, ${size}`, `p50 ${p50('overhead')} ms, commands ${p50('commands')} ms`, target);
    report(`the same, cold, with the set-up`, `${cold.overhead.toFixed(0)} ms`);
  }
}
