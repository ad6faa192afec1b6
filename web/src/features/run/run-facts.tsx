import type { Place } from '../../ui/place';
import { StateIcon } from '../../ui/state-icon';
import type { Run } from '../card/card.operations';
import { usageInWords } from '../card/usage';

/** A run's id is its card's id and a count, as in SHOP-12.3. */
export const countOf = ({ id }: Run) => id.slice(id.lastIndexOf('.') + 1);

export const placeOfRun = (board: string, card: string, run: Run): Place => ({
  view: 'run',
  board,
  card,
  run: countOf(run),
});

/** Who played a run, how it stands, and what it has used. */
export function RunFacts({ run: { holder, agent, state, model, usage } }: { run: Run }) {
  const facts = agent ? [agent, model, usage && state !== 'queued' && usageInWords(usage)] : ['outside agent'];
  return (
    <span className="flex min-w-0 gap-2">
      <StateIcon state={state} />
      <span className="min-w-0">
        <span className="mr-1 font-medium">{holder}</span>{' '}
        <span className="text-xs text-muted">{state.replaceAll('_', ' ')}</span>{' '}
        <span className="block text-xs text-muted">{facts.filter(Boolean).join(' · ')}</span>
      </span>
    </span>
  );
}
