import { firstOf, lastOf, NO_EXCERPT, withPage } from '../src/features/run/excerpt';
import { countCalls, filesOf, toRows } from '../src/features/run/rows';
import type { Entry } from '../src/features/run/run.operations';

const BLANK = { text: '', callId: null, toolKind: null, status: null, output: null, edits: null };

const transcript = (...entries: Partial<Entry>[]): Entry[] =>
  entries.map((entry, index) => ({ ...BLANK, kind: 'message', seq: index + 1, ...entry }));
const rowsOf = (entries: Entry[]) => toRows(withPage(NO_EXCERPT, entries));

const call = (callId: string, status = 'completed', toolKind = 'edit') => ({ kind: 'tool', callId, status, toolKind });

test('pieces of one text are joined, and two prompts are not', () => {
  const entries = transcript(
    { kind: 'prompt', text: 'One' },
    { kind: 'prompt', text: 'Two' },
    { text: 'Hel' },
    { text: 'lo' },
  );

  expect(rowsOf(entries)).toMatchObject([{ text: 'One' }, { text: 'Two' }, { piece: { text: 'Hello' } }]);
});

test('a call is shown once, where it began, as it ended, and its id may then be used again', () => {
  const entries = transcript(
    call('a', 'in_progress'),
    { text: 'Wait' },
    call('a', 'failed'),
    { text: 'ing' },
    call('a'),
  );

  expect(rowsOf(entries)).toMatchObject([
    { calls: [{ status: 'failed' }] },
    { piece: { text: 'Waiting' } },
    { calls: [{ status: 'completed' }] },
  ]);
});

test('calls with only white space between them fold into one counted row, which names each file once', () => {
  const edits = [{ path: 'a.js', added: 2, removed: 1 }];
  const entries = transcript(
    { ...call('a'), edits },
    { text: '\n' },
    { ...call('b'), edits },
    call('c', 'completed', 'execute'),
  );

  expect(rowsOf(entries)).toMatchObject([{ calls: { length: 3 } }]);
  expect(countCalls(entries.filter(({ callId }) => callId))).toBe('2 edits, 1 command');
  expect(filesOf(entries)).toEqual([{ path: 'a.js', added: 4, removed: 2 }]);
});

test('pages that overlap give each entry once, and one beyond a gap takes the place of the rest', () => {
  const entries = transcript({}, {}, {}, {}, {});
  const middle = withPage(NO_EXCERPT, entries.slice(2, 3));

  expect(withPage(middle, entries).entries).toEqual(entries);
  expect(withPage(middle, entries.slice(4)).entries).toEqual(entries.slice(4));
  expect(withPage(middle, entries.slice(0, 1)).entries).toEqual(entries.slice(0, 1));
});

test('an endless message is held in part, and its rows keep their keys as pages come and go', () => {
  const entries = transcript(...Array.from({ length: 300 }, (_, index) => ({ text: `${index} `.repeat(2500) })));
  const middle = withPage(NO_EXCERPT, entries.slice(100, 190));
  const [earlier, later] = [withPage(middle, entries.slice(70, 100)), withPage(middle, entries.slice(190, 220))];

  expect([firstOf(earlier), lastOf(later)]).toEqual([71, 220]);
  expect(Math.max(earlier.entries.length, later.entries.length)).toBeLessThan(120);
  expect(toRows(earlier)).toContainEqual(toRows(middle)[0]);
  expect(toRows(later)).toContainEqual(toRows(middle)[150]);
});
