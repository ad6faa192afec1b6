import { Broadcast } from '../../src/infra/queue/broadcast.js';

const { jest } = import.meta;

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a waiter finds a change that nobody told it of', async () => {
  const saved = [];
  const found = new Broadcast().until('SHOP-1', async () => saved[0], new AbortController().signal);

  saved.push('moved');
  await jest.advanceTimersByTimeAsync(10_000);

  expect(await found).toBe('moved');
  expect(jest.getTimerCount()).toBe(0);
});
