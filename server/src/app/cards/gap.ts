import type { Database } from '../../infra/database/database.js';
import type { Card } from '../../protocol/card.js';
import type { Needs } from '../../protocol/facts.js';
import type { Gap } from '../../protocol/rank.js';

/** The card's neighbours at a place in a lane. Undefined past the lane's end, or behind a card that is not in it. */
export async function gapAt(
  db: Database,
  { id, boardKey }: Card,
  place: NonNullable<Needs['gapAt']>,
): Promise<Gap | undefined> {
  const others = { boardKey, archived: false, lane: place.lane, NOT: { id } };
  const rankOfFirst = async (which: { id?: string; rank?: { gt: string } }, skip = 0) => {
    const where = { ...others, ...which };
    return (await db.card.findFirst({ where, select: { rank: true }, orderBy: { rank: 'asc' }, skip }))?.rank;
  };
  if ('after' in place ? place.after === '' : place.position === 0) return { below: await rankOfFirst({}) };

  const above = await ('after' in place ? rankOfFirst({ id: place.after }) : rankOfFirst({}, place.position - 1));
  return above === undefined ? undefined : { above, below: await rankOfFirst({ rank: { gt: above } }) };
}
