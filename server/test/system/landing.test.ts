import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TestBoard } from '../support/board.js';
import { cardInDone, land } from '../support/delivery.js';
import { git, GOOD_CHANGE } from '../support/repository.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => {
  sluice = await Sluice.start();
});
afterAll(() => sluice.remove());

test("a card lands in a person's clean checkout, files included, as a merge with its trailer", async () => {
  const board = await TestBoard.create(sluice);
  const base = git(board.repo, 'rev-parse', 'main');
  const card = await cardInDone(board);

  const { delivery, landing, provenCommit } = await land(board, card.id);

  expect(delivery).toEqual({ state: 'landed', commit: git(board.repo, 'rev-parse', 'main') });
  expect(landing).toMatchObject({ onto: base, method: 'merge', by: 'member', unproven: null });
  expect(provenCommit).toBe(card.commit);
  expect(git(board.repo, 'log', '-1', '--format=%P %(trailers:key=Sluice-Card)')).toBe(
    `${base} ${card.commit} Sluice-Card: ${card.id}`,
  );
  expect(readFileSync(join(board.repo, 'src/discount.js'), 'utf8')).toBe(GOOD_CHANGE['src/discount.js']);
  expect(git(board.repo, 'status', '--porcelain')).toBe('');
});
