import { useSyncExternalStore } from 'react';
import { store, useStored } from '../../ui/stored';

const KEY = 'diff-layout';
const WIDE = '(min-width: 48rem)';

function listen(listener: () => void) {
  const query = matchMedia(WIDE);
  query.addEventListener('change', listener);
  return () => query.removeEventListener('change', listener);
}

export type Layout = ReturnType<typeof useLayout>;

/** Unified or split, as this browser last chose. A narrow screen has no room to split. */
export function useLayout() {
  const wantsSplit = useStored('localStorage', KEY) === 'split';
  const isWide = useSyncExternalStore(listen, () => matchMedia(WIDE).matches);
  const toggle = () => store('localStorage', KEY, wantsSplit ? 'unified' : 'split');
  return { isSplit: wantsSplit && isWide, toggle };
}
