import { store, useStored } from '../../ui/stored';

export const THEMES = [
  { id: '', name: 'System theme' },
  { id: 'light', name: 'Light theme' },
  { id: 'dark', name: 'Dark theme' },
];

export const useTheme = () => useStored('localStorage', 'theme');

export const chooseTheme = (id: string) => store('localStorage', 'theme', id);
