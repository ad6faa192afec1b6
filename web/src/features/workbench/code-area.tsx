import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { indentUnit } from '@codemirror/language';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { useEffect, useEffectEvent, useRef } from 'react';
import { EDITOR_LOOK, isTyped, showText } from '../../ui/code-mirror';
import { usePainter } from '../review/syntax';
import { colouring } from './colouring';

const colours = new Compartment();

const LOOK = EditorView.theme({
  // Long lines scroll under it.
  '.cm-gutters.cm-gutters': { background: 'var(--color-raised)' },
  '.cm-panels': { background: 'var(--color-sunken)', color: 'inherit', borderColor: 'var(--color-line)', zIndex: 1 },
  '.cm-textfield, .cm-button, .cm-button:active': {
    background: 'var(--color-raised)',
    border: '1px solid var(--color-edge)',
    borderRadius: '4px',
    fontSize: 'inherit',
  },
  '.cm-searchMatch': { background: 'color-mix(in srgb, var(--color-accent) 25%, transparent)' },
});

/** A carriage return that the server left in the text is a character like any other, and so is kept. */
const keepReturns = (text: string) => (text.includes('\r') ? EditorState.lineSeparator.of('\n') : []);

const indentOf = (text: string) => /^(\t| {4}| {2})(?=\S)/m.exec(text)?.[1] ?? '  ';

interface Props {
  path: string;
  value: string;
  onText: (text: string) => void;
  onSave: () => void;
}

/** Tab is left to move the focus. Ctrl or ⌘ with ] and [ indents. */
export function CodeArea({ path, value, ...handlers }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const paint = usePainter(path);
  const hasReturns = value.includes('\r');
  const onText = useEffectEvent(handlers.onText);
  const save = useEffectEvent(() => {
    handlers.onSave();
    return true;
  });

  const create = useEffectEvent(
    () =>
      new EditorView({
        parent: parent.current ?? undefined,
        doc: value,
        extensions: [
          ...[history(), lineNumbers(), highlightSpecialChars(), EDITOR_LOOK, LOOK, colours.of([])],
          ...[keepReturns(value), indentUnit.of(indentOf(value))],
          keymap.of([{ key: 'Mod-s', run: () => save() }, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
          EditorView.contentAttributes.of({ 'aria-label': path, tabindex: '0' }),
          EditorView.updateListener.of((update) => isTyped(update) && onText(update.state.doc.toString())),
        ],
      }),
  );
  useEffect(() => {
    const editor = (view.current = create());
    return () => editor.destroy();
  }, [hasReturns]);

  useEffect(() => showText(view.current, value), [value]);
  useEffect(() => {
    if (paint) view.current?.dispatch({ effects: colours.reconfigure(colouring(paint)) });
  }, [paint, hasReturns]);

  return <div ref={parent} className="min-h-0 flex-1 text-xs pointer-coarse:text-base" />;
}
