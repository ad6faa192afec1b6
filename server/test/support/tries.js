import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { TestBoard } from './board.js';
import { fitnessFile, SHOP, UNIT_TESTS } from './repository.js';
import { build, DILIGENT, isFinished, move, READY, scene } from './scenes.js';
import { writeFiles } from './scratch.js';

let boards = 0;

/**
 * A board in the sandbox whose agent, in Dev, and whose check each try the commands that `commandsFor(board)` gives.
 * `outcomes` says which of them
 * succeeded, by the name that each was given.
 */
export async function boardThatTries(sluice, commandsFor, { config = {}, ...settings } = {}) {
  const name = join(sluice.shared, `tries-${++boards}`);
  const tryAs = (who) => `sh ${name}.sh > ${name}.${who}`;
  const board = await TestBoard.create(sluice, {
    executor: 'sandbox',
    script: [scene('dev', [{ run: tryAs('agent') }, ...build(), move('review')]), ...DILIGENT],
    files: {
      ...SHOP,
      '.sluice/config.yaml': stringify(config),
      'fitness/tests.md': fitnessFile(UNIT_TESTS, { name: 'tries', command: tryAs('check') }),
    },
    ...settings,
  });
  const lines = Object.entries(await commandsFor(board)).map(
    ([label, command]) => `if (${command}) >/dev/null 2>&1; then echo "${label}=yes"; else echo "${label}=no"; fi`,
  );
  writeFiles('/', { [`${name}.sh`]: lines.join('\n') });
  const outcomes = (who) =>
    Object.fromEntries(
      readFileSync(`${name}.${who}`, 'utf8')
        .trim()
        .split('\n')
        .map((line) => [line.split('=')[0], line.endsWith('=yes')]),
    );
  async function finishCard() {
    const card = await sluice.until(await board.card(READY), (one) => isFinished(one) || one.attention);
    if (card.attention) throw new Error(card.attention.message);
    return card;
  }
  return Object.assign(board, { outcomes, finishCard });
}
