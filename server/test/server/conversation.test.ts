import { Conversation } from '../../src/app/runs/conversation.js';

const { jest } = import.meta;

beforeAll(() => jest.useFakeTimers());
afterAll(() => jest.useRealTimers());

test('an agent that works on after asking is cancelled, and hears its prompt and question again with the answer', async () => {
  const card = { version: 1, request: null, run: { inbox: [], question: null, parked: false } };
  const none = { card: {}, run: {}, day: {} };
  const lease = { renew() {}, used: { seconds: 0 }, spent: none };
  const run = { card, lease, transcript: { endTurn() {} }, mask: { text: String }, over: new AbortController().signal };
  const conversation = new Conversation(run, { rules: () => ({ budgets: none }), awaitsPreview: () => false });
  let endTurn;
  const turn = new Promise((resolve) => (endTurn = resolve));
  const session = { prompt: jest.fn(() => turn), cancel: jest.fn(() => endTurn('')) };

  const said = conversation.say(session, 'Build the cart.');
  await jest.advanceTimersByTimeAsync(0);
  const question = { kind: 'question', text: 'Up or down?', answer: null };
  for (const version of [2, 3]) conversation.see({ ...card, version, run: { ...card.run, question, parked: true } });
  await jest.advanceTimersByTimeAsync(19_000);
  expect(session.cancel).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(1000);
  await said;

  await conversation.say(session, 'Down');
  expect(session.cancel).toHaveBeenCalledTimes(1);
  expect(session.prompt.mock.lastCall[0]).toMatch(/Build the cart\.[^]*Up or down\?\s+The answer:\s+Down$/);
});
