import { invalid, Refusal } from '../refusal.js';
import { messageOf } from '../text.js';
import type { Document } from './problem.js';
import { normalizeText, parseYaml } from './yaml.js';

/** Parses JSON. Errors, here and from later validation, name the line. */
export function parseJson(text: string, name: string): Document | Refusal {
  const source = normalizeText(text);
  // JSON is also YAML, whose parser knows where things stand. It is far slower, so it is asked only about a fault.
  const locate: Document['locate'] = (path) => {
    const located = parseYaml(source, name);
    return (located instanceof Refusal ? undefined : located.locate?.(path)) ?? name;
  };
  try {
    return { value: JSON.parse(source), locate };
  } catch (error) {
    const line = source.slice(0, soundLength(source)).split('\n').length;
    const [why] = messageOf(error).split(/ in JSON| at position|, (?:\.\.\.)?"/);
    return invalid(`${name}:${line}: is not valid JSON: ${why}`);
  }
}

/** How much of the text could still begin a JSON value. The parser gives no position for an unexpected token. */
function soundLength(source: string): number {
  let [sound, unsound] = [0, source.length + 1];
  while (unsound - sound > 1) {
    const length = Math.floor((sound + unsound) / 2);
    if (couldGoOn(source.slice(0, length))) sound = length;
    else unsound = length;
  }
  return sound;
}

function couldGoOn(start: string): boolean {
  try {
    JSON.parse(start);
    return true;
  } catch (error) {
    const message = messageOf(error);
    return message.startsWith('Unexpected end') || Number(/at position (\d+)/.exec(message)?.[1]) >= start.length;
  }
}
