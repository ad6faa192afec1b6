import { nameKeyOf } from '../../protocol/account.js';
import type { Person } from '../../protocol/actor.js';
import { clip, list } from '../../protocol/text.js';
import { query } from '../client.js';
import { Failure } from '../output.js';

export const NOBODY = 'nobody';

/** Takes a name in any letter case, an id, `me` or `nobody`. */
export async function personIdOf(boardKey: string, typed: string): Promise<string> {
  const word = nameKeyOf(typed);
  if (word === NOBODY) return NOBODY;

  const operation = 'query ($boardKey: String!) { result: board(key: $boardKey) { people { id name } } }';
  const { people } = await query<{ people: Person[] }>(operation, { boardKey });
  // A board has one person for each name, so a token may be listed as the account whose name it bears.
  const name = word === 'me' ? (await query<Pick<Person, 'name'>>('{ result: me { name } }')).name : typed;
  const found = people.find((person) => person.id === typed || nameKeyOf(person.name) === nameKeyOf(name));
  if (found) return found.id;
  const names = people.map((person) => person.name);
  throw new Failure(
    'not_found',
    `Nobody on the board is called "${clip(name, 60)}". Its people are: ${list(names, 30)}.`,
  );
}
