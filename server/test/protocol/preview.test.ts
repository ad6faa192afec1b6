import { browseResult } from '../../src/api/mcp/results.js';
import { Preview } from '../../src/app/previews/preview.js';

const STEPS = [{ do: 'open', value: '/' }];
const VIEWING = { text: 'The cart.', isFailure: false, shots: [{ image: 'AAAA', mediaType: 'image/png' }] };

test('a slow start is answered `pending`, and its steps are played once however often it is joined', async () => {
  const preview = new Preview(new AbortController().signal, undefined, 1);
  let [plays, finish] = [0, undefined];
  const work = () => new Promise((resolve) => ([plays, finish] = [plays + 1, resolve]));

  for (const steps of [STEPS, STEPS, []]) expect(await preview.answer(steps, work)).toBe('pending');
  expect(await preview.answer([{ do: 'open', value: '/other' }], work)).toMatchObject({ code: 'conflict' });
  expect(preview.isAwaited).toBe(true);

  const unread = preview.awaitUnread();
  finish(VIEWING);
  expect([await unread, await preview.awaitUnread(), preview.isAwaited]).toEqual([true, false, false]);
  expect([await preview.answer([], work), plays]).toEqual([VIEWING, 1]);
  expect([await preview.answer([], work), plays]).toEqual(['pending', 2]);
});

test('the answer holds the images', () => {
  expect(browseResult(VIEWING).content).toEqual([
    { type: 'text', text: 'The cart.' },
    { type: 'image', data: 'AAAA', mimeType: 'image/png' },
  ]);
});
