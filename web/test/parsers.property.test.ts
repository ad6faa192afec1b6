import fc from 'fast-check';
import { holds, textOf } from '../../server/test/support/fuzz.js';
import { stretchOf } from '../src/features/review/lines';
import { changedWords, piecesOf as piecesOfLine } from '../src/features/review/words';
import { piecesOf } from '../src/ui/markdown-pieces';

test('Markdown loses only fences and white space when it is cut, and each piece is where it says', () => {
  const pieces = ['```\n', '````md\n', '~~~mermaid\n', '~~~\n', '\n', '\n\n', 'a ', '𠮷'.repeat(900), 'b'.repeat(2001)];
  const bare = (text: string) => text.replace(/md|mermaid|[`~\s]/g, '');
  const property = fc.property(textOf(pieces), fc.integer({ min: -9000, max: 9000 }), (text, origin) => {
    const cut = [...piecesOf(text, origin)];
    expect(bare(cut.map((piece) => piece.text).join(''))).toBe(bare(text));
    expect(cut.filter((one) => !text.startsWith(one.text, one.at - origin) || !one.text.isWellFormed())).toEqual([]);
  });
  holds(property, 100);
});

test("a hunk's split rows hold each side's lines in order, and marking words changes no text", () => {
  const line = fc.tuple(fc.constantFrom(...' +-'), textOf(['a', 'b ', ' ', '(', '商', '😀', '\\', '+'], 8));
  const property = fc.property(fc.array(line, { minLength: 1 }), (given) => {
    const text = given.map((parts) => parts.join('')).join('\n');
    const { lines, pairs } = stretchOf({ oldStart: 1, oldLines: 0, newStart: 1, newLines: 0, text });

    for (const [half, absent] of ['+', '-'].entries())
      expect(pairs.flatMap((pair) => pair[half]?.text ?? [])).toEqual(
        given.flatMap(([mark, rest]) => (mark === absent ? [] : rest)),
      );
    for (const one of lines)
      expect(
        piecesOfLine(one.text, changedWords(one))
          .map((piece) => piece.text)
          .join(''),
      ).toBe(one.text);
  });
  holds(property);
});
