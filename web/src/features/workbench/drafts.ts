import { useEffect, useMemo } from 'react';
import { readStored, store, useStored } from '../../ui/stored';

/** Unsaved text, and the version of the file that it began from. */
export interface Draft {
  text: string;
  version: string;
}

export type Drafts = ReturnType<typeof useDrafts>;

export const isWithin = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);

const parse = (stored: string) => new Map(JSON.parse(stored || '[]') as [string, Draft][]);

/** A card's unsaved files, by path. They outlive a reload, for as long as the browser's tab does. */
export function useDrafts(cardId: string) {
  const key = `files:${cardId}`;
  const stored = useStored('sessionStorage', key);
  const all = useMemo(() => parse(stored), [stored]);

  useEffect(() => {
    function guard(event: BeforeUnloadEvent) {
      const wouldBeLost = stored !== '' && sessionStorage.getItem(key) !== stored;
      if (wouldBeLost) event.preventDefault();
    }
    addEventListener('beforeunload', guard);
    return () => removeEventListener('beforeunload', guard);
  }, [key, stored]);

  /** From what is stored now, since the person may have typed while a request was under way. */
  function change(how: (drafts: Map<string, Draft>) => unknown) {
    const drafts = parse(readStored('sessionStorage', key));
    how(drafts);
    store('sessionStorage', key, drafts.size > 0 ? JSON.stringify([...drafts]) : '');
  }

  return {
    all,
    change,
    /** Follows a file or a folder to its new path. With none, it has been deleted. */
    move: (from: string, to?: string) =>
      change((drafts) => {
        for (const [path, draft] of [...drafts].filter(([one]) => isWithin(one, from))) {
          drafts.delete(path);
          if (to !== undefined) drafts.set(to + path.slice(from.length), draft);
        }
      }),
  };
}
