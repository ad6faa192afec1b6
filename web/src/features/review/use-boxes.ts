import { useCallback, useMemo, useState } from 'react';
import { request } from '../../graphql/request';
import { readStored, store, useStored } from '../../ui/stored';
import { SAVE_DRAFT, type Shown } from './review.operations';

/** A comment that is being written or edited. It keeps the diff that it was begun on, whatever is shown later. */
export interface Box extends Shown {
  id: string;
  path: string;
  side: string;
  line: number;
  isPlaced: boolean;
}

type ById<Value> = Record<string, Value>;

/** Texts are kept apart from their boxes, so that a keystroke draws only its box again, and not the list. */
const keyOf = (cardId: string, what: 'boxes' | 'texts') => `draft:${cardId}/line-${what}`;

function useById<Value>(key: string): ById<Value> {
  const stored = useStored('sessionStorage', key);
  return useMemo(() => JSON.parse(stored || '{}') as ById<Value>, [stored]);
}

/** Reads afresh, since a save may end after another box has been opened or typed in. */
function put(key: string, id: string, value: Box | string | undefined) {
  const all = JSON.parse(readStored('sessionStorage', key) || '{}') as object;
  store('sessionStorage', key, JSON.stringify({ ...all, [id]: value }));
}

/** `crypto.randomUUID` is missing from a page that is served without HTTPS. */
export const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join('-');

export type Boxes = ReturnType<typeof useBoxes>;

/** The open comment boxes. They and their texts outlive a reload, and being scrolled out of the list. */
export function useBoxes(shown: Shown) {
  const stored = useById<Box>(keyOf(shown.cardId, 'boxes'));
  const [focused, setFocused] = useState<string>();
  const boxes = useMemo(() => {
    const fits = (box: Box) => box.commit === shown.commit && (box.side === 'new' || box.since === shown.since);
    return Object.values(stored).map((box) => ({ ...box, isPlaced: fits(box) }));
  }, [stored, shown]);

  /** With `id`, it edits that draft. */
  const open = useCallback(
    ({ path, side, line }: Pick<Box, 'path' | 'side' | 'line'>, id?: string) => {
      const here = boxes.find((box) => box.isPlaced && box.path === path && box.side === side && box.line === line);
      const box = { ...shown, path, side, line, id: id ?? here?.id ?? newId(), isPlaced: true };
      put(keyOf(shown.cardId, 'boxes'), box.id, box);
      setFocused(box.id);
    },
    [boxes, shown],
  );
  return { boxes, focused, setFocused, open };
}

export const useBoxTexts = (cardId: string) => useById<string | undefined>(keyOf(cardId, 'texts'));

export const typeInBox = ({ cardId, id }: Box, text: string) => put(keyOf(cardId, 'texts'), id, text);

export function closeBox({ cardId, id }: Box): void {
  for (const what of ['boxes', 'texts'] as const) put(keyOf(cardId, what), id, undefined);
}

export const saveBox = ({ cardId, commit, since, id, path, side, line }: Box, text: string) =>
  request(SAVE_DRAFT, { cardId, commit, since, id, path, side, line, text });
