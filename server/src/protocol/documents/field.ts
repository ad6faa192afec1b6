import { isPlainObject } from 'es-toolkit';

/** A value deep inside what an agent sent or a file holds, where nothing promises any shape. */
export function field(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, key) => (isPlainObject(parent) ? (parent[key] as unknown) : undefined), value);
}

export function textField(value: unknown, ...path: string[]): string | undefined {
  const found = field(value, ...path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}
