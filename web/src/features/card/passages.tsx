import { useQuery } from '../../graphql/use-query';
import { Commit } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import { Alert, Loading } from '../../ui/states';
import { PASSAGES } from './card.operations';

/** The gates that a finished card went through, as they were judged then. The last move comes first. */
export function Passages({ cardId, nameOf }: { cardId: string; nameOf: (lane: string) => string }) {
  const { data, problem } = useQuery(PASSAGES, { cardId });
  if (!data) return problem ? <Alert message={problem.message} /> : <Loading what="the gates" />;
  return (
    <ul className="space-y-2">
      {data.passages.toReversed().map(({ from, to, commit, gates, waived }) => (
        <li key={from}>
          <p className="flex items-center gap-2 text-xs/5 text-muted">
            {nameOf(from)} to {nameOf(to)} {commit && <Commit sha={commit} />}
          </p>
          <ul className="flex flex-wrap gap-x-3">
            {gates.map((gate) => (
              <li key={gate} className="flex items-center gap-1">
                <StateIcon state={waived.includes(gate) ? 'waived' : 'met'} /> {gate}{' '}
                {waived.includes(gate) && <span className="text-xs text-muted">waived</span>}
              </li>
            ))}
            {gates.length === 0 && <li className="text-muted">No gates</li>}
          </ul>
        </li>
      ))}
    </ul>
  );
}
