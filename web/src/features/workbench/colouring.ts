import { RangeSetBuilder, type Extension } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import type { Line } from '../review/lines';
import type { Painter } from '../review/syntax';

/** A comment or a string that began further above the screen than this is not seen as one. */
const LINES_ABOVE = 100;

/** Colours what is on the screen as a diff is coloured, so the editor needs no grammars of its own. */
export const colouring = (paint: Painter): Extension =>
  EditorView.decorations.of(({ state: { doc }, viewport }) => {
    const first = Math.max(1, doc.lineAt(viewport.from).number - LINES_ABOVE);
    const passage: Line[] = [];
    for (const text of doc.iterLines(first, doc.lineAt(viewport.to).number + 1))
      passage.push({ text, passage, mark: ' ', endsInReturn: false, lacksNewline: false });

    const marks = new RangeSetBuilder<Decoration>();
    for (const [index, line] of passage.entries()) {
      const { from } = doc.line(first + index);
      let start = 0;
      for (const { end, className } of paint(line)) {
        if (className && end > start) marks.add(from + start, from + end, Decoration.mark({ class: className }));
        start = end;
      }
    }
    return marks.finish();
  });
