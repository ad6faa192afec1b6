import { Transaction } from '@codemirror/state';
import { EditorView, type ViewUpdate } from '@codemirror/view';

export const EDITOR_LOOK = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.65' },
  '.cm-content': { caretColor: 'var(--color-ink)', padding: '0.75rem 0', outline: 'none' },
  '.cm-gutters': { background: 'none', border: 'none', color: 'var(--color-muted)', padding: '0 0.5rem' },
});

/** Whether the person changed the text, and not `showText`. */
export const isTyped = ({ transactions }: ViewUpdate) =>
  transactions.some((one) => one.docChanged && !one.annotation(Transaction.remote));

export function showText(editor: EditorView | null, text: string): void {
  if (!editor || editor.state.doc.toString() === text) return;
  editor.dispatch({
    changes: { from: 0, to: editor.state.doc.length, insert: text },
    selection: { anchor: Math.min(editor.state.selection.main.head, text.length) },
    // Undoing it would put back, as this person's own change, what someone else has just replaced.
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}
