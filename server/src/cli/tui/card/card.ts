import type { WholeCardView } from '../../../app/cards/card.reader.js';
import type { CardInBrief } from '../../../app/cards/card.views.js';
import { boardKeyOf } from '../../../protocol/actor.js';
import { CARD } from '../../commands/card-fields.js';
import { read } from '../reading.js';

type Attention = (NonNullable<CardInBrief['attention']> & { needsPerson: boolean }) | null;

export type Brief = Pick<CardInBrief, 'id' | 'title' | 'lane' | 'priority' | 'activity' | 'delivery'> & {
  attention: Attention;
};

export const BRIEF =
  'id title lane priority activity attention { reason message needsPerson } delivery { state commit }';

export type Card = Omit<WholeCardView, 'attention'> & { attention: Attention; nameOf: (lane: string) => string };

const WHOLE = `query ($id: String!) {
  result: card(cardId: $id) { ${CARD} attention { needsPerson } handoff { from by reason } } }`;
const LANES = 'query ($key: String!) { result: board(key: $key) { lanes { id name } } }';

export const namerOf = (lanes: { id: string; name: string }[]) => (lane: string) =>
  lanes.find(({ id }) => id === lane)?.name ?? lane;

export async function readCard(id: string): Promise<Card> {
  const [card, { lanes }] = await Promise.all([
    read<Card>(WHOLE, { id }),
    read<{ lanes: { id: string; name: string }[] }>(LANES, { key: boardKeyOf(id) }),
  ]);
  return { ...card, nameOf: namerOf(lanes) };
}

export const forwardOf = ({ moves }: Pick<Card, 'moves'>) => moves.find(({ needsReason }) => !needsReason)?.to;
