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

test('a reader who falls far behind gets what was kept, and is then told so', async () => {
  const broadcast = new Broadcast();
  const stream = broadcast.stream('SHOP', 0, (message) => message);
  for (let message = 1; message < 5000; message++) broadcast.publish('SHOP', message);

  const read = [];
  const reading = (async () => {
    for await (const message of stream) read.push(message);
  })();

  await expect(reading).rejects.toThrow('fell 1000 messages behind');
  expect(read).toEqual([...Array(1000).keys()]);
});

test('a reader who keeps up is never cut off', async () => {
  const broadcast = new Broadcast();
  const stream = broadcast.stream('SHOP', 0, (message) => message);
  for (let message = 1; message < 1500; message++) {
    broadcast.publish('SHOP', message);
    await stream.next();
  }
  expect((await stream.next()).value).toBe(1499);
});
