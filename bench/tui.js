import { Tty } from '../server/test/support/tty.js';
import { largeBoard } from './large-board.js';
import { median, report } from './measure.js';

const STARTS = 7;

/** From the command to a screen with cards and their gates, in a real PTY. */
export async function benchTui(sluice) {
  for (const size of [50, 50_000]) {
    const { key } = await largeBoard(sluice, size);
    const times = [];
    for (let start = 0; start < STARTS; start++) {
      const began = performance.now();
      const tty = new Tty(sluice, ['tui', key]);
      await tty.shows('Ready for Todo');
      times.push(performance.now() - began);
      await tty.type('q', 'exit 0');
    }
    report(`terminal board, first full screen, ${size} cards`, `p50 ${median(times).toFixed(0)} ms`);
  }
}
