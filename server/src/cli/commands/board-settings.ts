import { InvalidArgumentError } from 'commander';
import { merge } from 'es-toolkit';
import { parse } from 'yaml';
import { messageOf } from '../../protocol/text.js';

/** Adds `a.b=VALUE` to a patch of a board's settings. The value is YAML, and an empty one takes the setting away. */
export function assignment(text: string, earlier: object = {}): object {
  const [, path, value = ''] = /^([\w-]+(?:\.[\w-]+)*)=(.*)$/s.exec(text) ?? [];
  if (!path) throw new InvalidArgumentError('Write it as NAME=VALUE, as in budgets.day.usd=50.');
  try {
    const patch = path
      .split('.')
      .reduceRight<unknown>((inner, key) => ({ [key]: inner }), value ? (parse(value) ?? value) : null);
    return merge(earlier, patch as object);
  } catch (error) {
    throw new InvalidArgumentError(`Its value is not valid YAML: ${messageOf(error)}`);
  }
}
