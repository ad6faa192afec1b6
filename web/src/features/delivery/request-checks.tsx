import { CircleCheck, CircleDashed, CircleSlash, CircleX, CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { usePolling } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import { FORGE_HEALTH_MS } from './delivery.operations';
import { Line } from './line';

const FORGE_NEWS = graphql(`
  query ForgeNews($cardId: String!) {
    card(cardId: $cardId) {
      forge {
        checks {
          name
          state
          summary
          url
          flaky
        }
        stale {
          since
          cause
        }
      }
    }
  }
`);

type Check = NonNullable<ResultOf<typeof FORGE_NEWS>['card']['forge']>['checks'][number];

/** Past this many checks, those that have plainly passed are one line. */
const LISTED = 4;

const ICONS: Partial<Record<string, ReactNode>> = {
  failed: <CircleX className="text-bad" />,
  cancelled: <CircleSlash />,
  pending: <CircleDashed />,
  passed: <CircleCheck className="text-good" />,
};

const placeOf = ({ state }: Check) => Object.keys(ICONS).indexOf(state);

/** The forge's checks on the pull request's head, and whether Sluice still hears from the forge. */
export function RequestChecks({ cardId, revision }: { cardId: string; revision: string }) {
  const { data, reload } = useQuery(FORGE_NEWS, { cardId }, revision);
  usePolling(true, reload, FORGE_HEALTH_MS);

  const { checks = [], stale } = data?.card.forge ?? {};
  const listed = checks.filter(({ state, flaky }) => checks.length <= LISTED || state !== 'passed' || flaky);
  const folded = checks.length - listed.length;
  return (
    <>
      {checks.length > 0 && (
        <ul aria-label="Checks on the forge" className="flex flex-col gap-1 pl-6">
          {listed
            .toSorted((one, other) => placeOf(one) - placeOf(other))
            .map((check) => (
              <CheckLine key={check.name} check={check} />
            ))}
          {folded > 0 && (
            <li className="text-muted">
              <Line icon={ICONS.passed}>
                {folded} {listed.length > 0 && 'more '}
                {folded > 1 ? 'checks have' : 'check has'} passed
              </Line>
            </li>
          )}
        </ul>
      )}
      {stale && (
        <Line icon={<CloudOff />}>
          <p role="status">
            This may be out of date
            {stale.since && (
              <>
                , since <Time at={stale.since} />
              </>
            )}
          </p>
          <p className="break-words text-muted">{stale.cause}</p>
        </Line>
      )}
    </>
  );
}

function CheckLine({ check: { name, state, summary, url, flaky } }: { check: Check }) {
  return (
    <li>
      <Line icon={ICONS[state]} aside={flaky ? 'flaky' : state}>
        <p className="truncate" title={summary || name}>
          {url ? (
            <a href={url} target="_blank" rel="noreferrer" className="link">
              {name}
            </a>
          ) : (
            name
          )}{' '}
          {summary !== state && <span className="text-muted">{summary}</span>}
        </p>
      </Line>
    </li>
  );
}
