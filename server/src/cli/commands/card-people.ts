import type { Person } from '../../protocol/actor.js';
import { clip, list } from '../../protocol/text.js';
import { query } from '../client.js';
import { Failure } from '../output.js';

export const NOBODY = 'nobody';

/** Takes a name in any letter case, an id, `me` or `nobody`. */
export async function personIdOf(boardKey: string, typed: string): Promise<string> {
  const name = typed.trim().toLowerCase();
  if (name === NOBODY) return NOBODY;
  if (name === 'me') return (await query<Pick<Person, 'id'>>('{ result: me { id } }')).id;

  const operation = 'query ($boardKey: String!) { result: board(key: $boardKey) { people { id name } } }';
  const { people } = await query<{ people: Person[] }>(operation, { boardKey });
  const found = people.filter((person) => person.id === typed || person.name.toLowerCase() === name);
  if (found.length > 1) {
    const ids = found.map(({ id }) => id);
    throw new Failure(
      'conflict',
      `${found.length} people are called "${typed}". Give one of their ids: ${list(ids, 10)}.`,
    );
  }
  if (found[0]) return found[0].id;
  const names = people.map((person) => person.name);
  throw new Failure(
    'not_found',
    `Nobody on the board is called "${clip(typed, 60)}". Its people are: ${list(names, 30)}.`,
  );
}
