import fc from 'fast-check';
import { Backlog } from '../../src/protocol/terminals/backlog.js';
import { Sieve } from '../../src/protocol/terminals/sieve.js';
import { firstKeys } from '../../src/protocol/terminals/terminal.js';

const SEEDED = { seed: 20270104, numRuns: 300 };

function shownOf(...pieces: string[]) {
  const sieve = new Sieve();
  return pieces.map((piece) => sieve.sift(piece).shown);
}

test.each(['é😀\r\n\b\x07', '\x1b[38:2::1:2:3m', '\x1b[?1049h\x1b[2;10r', '\x1b7\x1b(0q\x1b8', '\x1b[5 q'])(
  'what draws is let through: %j',
  (output) => expect(shownOf(output)).toEqual([output]),
);

test.each([
  ['the clipboard', '\x1b]52;c;aGk=\x07'],
  ['a link', '\x1b]8;;https://example.com\x1b\\'],
  ['a title, and a question about it', '\x1b]0;title\x07\x1b[21t'],
  ['questions', '\x1b[c\x1b[>0c\x1b[6n\x1b[?2026$p\x1b[>q\x1b[?u\x1bZ\x05\x1bP$qm\x1b\\\x1b]11;?\x07'],
  ['controls of one character', '\x9b\x9d\x90'],
  ['a count of millions', '\x1b[99999999b'],
  ['a long control string', `\x1b_${'x'.repeat(100_000)}\x1b\\`],
])('%s is not', (_, output) => expect(shownOf(`<${output}>`)).toEqual(['<>']));

test('the screen alone hears a question', () => {
  expect(new Sieve().sift('a\x1b[6nb')).toEqual({ shown: 'ab', heard: 'a\x1b[6nb' });
});

test('however output is cut, the same is shown, and each piece stands by itself', () => {
  const part = fc.constantFrom('\x1b', '\x1b[', '\x1b]', '\x1bP', '\x07', '\x9b', '\n', ...'[]?;16cnmh \\(');
  const parts = fc.array(fc.array(part).map((some) => some.join('')));
  const holds = fc.property(parts, (pieces) => {
    const shown = shownOf(...pieces);
    expect(shown.join('')).toBe(shownOf(pieces.join('')).join(''));
    // Nothing that was dropped can have joined its neighbours into something new.
    expect(shown.flatMap((piece) => shownOf(piece))).toEqual(shown);
  });
  fc.assert(holds, SEEDED);
});

test('a backlog gives what follows a position up to a change of size, and forgets what is old', () => {
  const backlog = new Backlog();
  for (const data of 'abc') backlog.add({ data, cols: data === 'c' ? 100 : 80, rows: 24 });

  expect([0, 2, 3].map((position) => backlog.after(position))).toMatchObject([
    { data: 'ab', cols: 80, position: 2 },
    { data: 'c', cols: 100, position: 3 },
    undefined,
  ]);
  for (let count = 0; count < 100; count++) backlog.add({ data: 'y'.repeat(4096), cols: 80, rows: 24 });
  expect([backlog.after(2), backlog.after(102)?.position]).toEqual([undefined, 103]);
  expect(backlog.pieces.length).toBeLessThan(65);
});

test('input is never cut through a character', () => {
  expect(firstKeys(`a${'😀'.repeat(40_000)}`)).toBe(`a${'😀'.repeat(32_767)}`);
});
