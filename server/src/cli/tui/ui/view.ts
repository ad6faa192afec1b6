import type { Key as Keypress } from 'node:readline';
import type { Area } from './area.js';
import type { Line } from './line.js';

export interface Key {
  /** The letter, or a name such as `enter`, `ctrl+d` or `paste`. */
  name: string;
  /** What it types, if anything. */
  text?: string;
  press: Keypress;
}

export interface Binding {
  keys: string[];
  label: string;
  /** Listed under `?`, and not at the foot of the screen. */
  isQuiet?: boolean;
  /** Later keys wait for it. A `Failure` that it throws is shown. */
  run: () => unknown;
}

export type Bindings = (Binding | false | undefined)[];

export const bind = (keys: string, label: string, run: Binding['run'], isQuiet = false): Binding => ({
  keys: keys.split(' '),
  label,
  run,
  isQuiet,
});

export const quiet = (keys: string, label: string, run: Binding['run']) => bind(keys, label, run, true);

/** A screen, or what lies over one. Only the topmost gets keys. */
export interface View {
  draw(area: Area): void;
  bindings(): Bindings;
  /** Takes the keys that have no binding. */
  type?(key: Key): void;
  /** For the row above the keys, while there is no news. */
  status?(): Line;
  /** It asks something, so the keys that lead elsewhere rest until it is closed. */
  readonly isDialog?: boolean;
}

export interface Screen extends View {
  readonly name: string;
  /** How many things on it wait for the person. */
  readonly waiting?: number;
  onShow?(): void;
}
