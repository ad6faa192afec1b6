import { useSyncExternalStore } from 'react';
import { useStored } from './stored';

const systemTheme = () => matchMedia('(prefers-color-scheme: dark)');

function listen(listener: () => void) {
  const query = systemTheme();
  query.addEventListener('change', listener);
  return () => query.removeEventListener('change', listener);
}

/** For what cannot take its colours from the style sheet. */
export function useIsDark(): boolean {
  const isSystemDark = useSyncExternalStore(listen, () => systemTheme().matches);
  const chosen = useStored('localStorage', 'theme');
  return chosen ? chosen === 'dark' : isSystemDark;
}
