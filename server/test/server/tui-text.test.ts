import fc from 'fast-check';
import { chop, fit, verbatim, widthOfLine, wrap } from '../../src/cli/tui/ui/line.js';
import { Area } from '../../src/cli/tui/ui/area.js';
import { Sheet } from '../../src/cli/tui/ui/sheet.js';
import { bind } from '../../src/cli/tui/ui/view.js';
import { output } from '../../src/cli/output.js';

const PIECES = [
  'a',
  'word ',
  '\t',
  '\n',
  '\r',
  '結',
  '𠮷',
  '🚀',
  '👨‍👩‍👧',
  'e\u0301',
  '\u202E',
  '\uD83D',
  '\u001B',
  '[2J',
  '\u009B',
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 60 }).map((pieces) => pieces.join(''));
const widths = fc.integer({ min: 4, max: 40 });
const textOf = (line) => line.map((part) => part.text ?? part).join('');
const holds = (rule) => fc.assert(fc.property(texts, widths, rule), { seed: 7 });

test('whatever a line holds, it is drawn at its width, with nothing that drives a terminal', () => {
  holds((text, width) => {
    const line = fit([text, text], width);
    expect(widthOfLine(line)).toBe(width);
    expect(textOf(line)).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Surrogate}]/u);
  });
});

test('wrapped text needs no cutting', () => {
  holds((text, width) => {
    for (const line of [...wrap(text, width), ...verbatim(text, width)])
      expect(textOf(fit(line, width))).not.toContain('…');
  });
});

test('a character is never cut in two', () => {
  expect(textOf(fit(['ab👨‍👩‍👧👨‍👩‍👧c'], 6))).toBe('ab👨‍👩‍👧… ');
  expect(chop('a結𠮷', 2)).toEqual(['a', '結', '𠮷']);
});

test('a command is shown whole, with what is invisible spelled out', () => {
  expect(verbatim('ls \u001B[8m; rm\r', 12).map(textOf)).toEqual(['ls <U+001B>[', '8m; rm<U+000', 'D>']);
});

test("the CLI's text and JSON drive no terminal either", () => {
  const [written, { write }] = [[], process.stdout];
  const title = 'a\u001B[2Jb\u009Bc';
  process.stdout.write = (text) => written.push(text);
  for (const json of [false, true]) ({ ...output, json }).result(title, title);
  process.stdout.write = write;

  expect(written).toEqual(['abc\n', '"a\\u001b[2Jb\\u009bc"\n']);
});

test('a box that was never drawn, as in a terminal that is too small, takes no answer', () => {
  const sheet = new Sheet(null, { title: 'Approve?', text: () => [], answers: [bind('y', 'approve', () => {})] });
  const labels = () => sheet.bindings().map(({ label }) => label);

  expect(labels()).not.toContain('approve');
  sheet.draw(Area.whole(80, 24));
  expect(labels()).toContain('approve');
});
