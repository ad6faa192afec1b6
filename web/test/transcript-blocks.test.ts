import { countCalls, mergeEntries, toBlocks, unbrokenEnd } from '../src/features/run/blocks';
import type { Entry } from '../src/features/run/run.operations';

const BLANK = { text: '', callId: null, toolKind: null, status: null, output: null };

const transcript = (...entries: Partial<Entry>[]): Entry[] =>
  entries.map((entry, index) => ({ ...BLANK, kind: 'message', seq: index + 1, ...entry }));

const call = (callId: string, status = 'completed', toolKind = 'edit') => ({ kind: 'tool', callId, status, toolKind });

test('pieces of one text are joined, and two prompts are not', () => {
  const entries = transcript(
    { kind: 'prompt', text: 'One' },
    { kind: 'prompt', text: 'Two' },
    { kind: 'thought', text: 'Hm' },
    { text: 'Hel' },
    { text: 'lo' },
  );

  expect(toBlocks(entries)).toMatchObject([{ text: 'One' }, { text: 'Two' }, { text: 'Hm' }, { text: 'Hello' }]);
});

test('a call is shown once, where it began, as it ended', () => {
  const entries = transcript(call('a', 'in_progress'), { text: 'Wait' }, call('a', 'failed'), { text: 'ing' });

  expect(toBlocks(entries)).toMatchObject([{ calls: [{ status: 'failed' }] }, { text: 'Waiting' }]);
});

test('calls with only white space between them fold into one counted row', () => {
  const entries = transcript(call('a'), { text: '\n' }, call('b'), call('c', 'completed', 'execute'));

  expect(toBlocks(entries)).toMatchObject([{ calls: { length: 3 } }]);
  expect(countCalls(entries.filter(({ callId }) => callId))).toBe('2 edits, 1 command');
});

test('a page and a live batch that overlap give each entry once, in order', () => {
  const entries = transcript({}, {}, {}, {});

  expect(mergeEntries(entries.slice(2), entries.slice(0, 3))).toEqual(entries);
});

test('entries before a gap are held back until it is filled', () => {
  const entries = transcript({}, {}, {}, {}, {});

  expect(unbrokenEnd(entries.toSpliced(2, 1))).toEqual(entries.slice(3));
  expect(unbrokenEnd(entries)).toEqual(entries);
  expect(unbrokenEnd([])).toEqual([]);
});
