import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { EditorState, Transaction, type Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type Ref } from 'react';
import { EDITOR_LOOK, isTyped, showText } from '../../../ui/code-mirror';
import type { DraftProblem } from '../edit.operations';

const underline = (colour: string) => ({
  backgroundImage: 'none',
  textDecoration: `underline wavy ${colour}`,
  textUnderlineOffset: '3px',
});

const LOOK = [
  EDITOR_LOOK,
  EditorView.theme({
    '.cm-tooltip': { background: 'var(--color-raised)', border: '1px solid var(--color-edge)', borderRadius: '6px' },
    '.cm-lintRange-error': underline('var(--color-bad)'),
    '.cm-lintRange-warning': underline('var(--color-muted)'),
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.propertyName, tags.punctuation], color: 'var(--color-muted)' },
      { tag: tags.comment, color: 'var(--color-muted)', fontStyle: 'italic' },
    ]),
  ),
];

type Spot = Pick<DraftProblem, 'line' | 'column'>;

/** From a problem's column to the end of its line. One at the end of a line takes the whole line. */
function rangeOf(text: Text, { line, column }: Spot) {
  const { from, to } = text.line(Math.min(line, text.lines));
  return { from: from + column - 1 < to ? from + column - 1 : from, to };
}

export interface YamlAreaHandle {
  goTo: (spot: Spot) => void;
}

interface Props {
  ref: Ref<YamlAreaHandle>;
  label: string;
  takesFocus?: boolean;
  value: string;
  /** What was typed during a save would be lost when the editor closes. */
  isLocked: boolean;
  /** Those of `value`. While they are not known, the last ones stay with the text that they were about. */
  problems?: DraftProblem[];
  onText: (text: string) => void;
  onSave: () => void;
  onLeave: () => void;
}

/** Tab is left to move the focus. Ctrl or ⌘ with ] and [ indents. */
export function YamlArea({ ref, label, takesFocus, value, isLocked, problems, ...handlers }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const onText = useEffectEvent(handlers.onText);
  const mayChange = useEffectEvent(() => !isLocked);
  const press = useEffectEvent((handler: 'onSave' | 'onLeave') => {
    handlers[handler]();
    return true;
  });

  useEffect(() => {
    const keys = [
      { key: 'Mod-Enter', run: () => press('onSave') },
      { key: 'Mod-s', run: () => press('onSave') },
      { key: 'Escape', run: () => press('onLeave') },
    ];
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        ...[yaml(), history(), lineNumbers(), EditorView.lineWrapping, LOOK],
        keymap.of([...keys, ...defaultKeymap, ...historyKeymap]),
        EditorState.changeFilter.of((change) => change.annotation(Transaction.remote) ?? mayChange()),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of((update) => isTyped(update) && onText(update.state.doc.toString())),
      ],
    });
    view.current = editor;
    if (takesFocus) editor.focus();
    return () => editor.destroy();
  }, [label, takesFocus]);

  useEffect(() => showText(view.current, value), [value]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !problems) return;
    const diagnostics = problems.map((problem): Diagnostic => ({
      ...rangeOf(editor.state.doc, problem),
      message: problem.message,
      severity: problem.blocks ? 'error' : 'warning',
    }));
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [problems]);

  useImperativeHandle(ref, () => ({
    goTo(spot) {
      const editor = view.current;
      editor?.dispatch({ selection: { anchor: rangeOf(editor.state.doc, spot).from }, scrollIntoView: true });
      editor?.focus();
    },
  }));

  return <div ref={parent} className="min-h-32 flex-1 text-xs pointer-coarse:text-base" />;
}
