import type { ITheme } from '@xterm/xterm';

export const LIGHT: ITheme = {
  background: '#ffffff',
  foreground: '#1b1c20',
  cursor: '#1b1c20',
  cursorAccent: '#ffffff',
  selectionBackground: '#c9d7f5',
  red: '#c4323a',
  green: '#1d7f4c',
  yellow: '#a85a00',
  blue: '#2153b8',
  magenta: '#7a35b8',
  cyan: '#0f6461',
};

export const DARK: ITheme = {
  background: '#141518',
  foreground: '#e7e8ea',
  cursor: '#e7e8ea',
  cursorAccent: '#141518',
  selectionBackground: '#34456b',
  red: '#f27d82',
  green: '#55c088',
  yellow: '#f2b04c',
  blue: '#8fb8fa',
  magenta: '#cba6f5',
  cyan: '#7fd1c7',
};
