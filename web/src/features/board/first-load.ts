import { request } from '../../graphql/request';
import { placeOf } from '../../ui/place';
import { LANES } from './board.operations';
import { filterIn, type Filter } from './filters';

const nameOf = (key: string, filter: Filter) => JSON.stringify([key, filter]);

function askEarly() {
  const place = placeOf(typeof location === 'undefined' ? '' : location.search);
  if (!place.board || place.view) return undefined;
  const filter = filterIn(place);
  return { name: nameOf(place.board, filter), answer: request(LANES, { key: place.board, filter }) };
}

/** The address names the board, so its lanes are asked for while the page is still starting and learning who is here. */
let early = askEarly();

export async function loadLanes(key: string, filter: Filter) {
  const asked = early?.name === nameOf(key, filter) ? early.answer : undefined;
  early = undefined;
  const answer = await asked;
  return answer?.data ? answer : request(LANES, { key, filter });
}
