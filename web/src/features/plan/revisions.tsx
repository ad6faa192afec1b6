import { useState, type ReactNode } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Fold } from '../../ui/fold';
import { Select, useAction } from '../../ui/form';
import { Reading } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { PlanChanges } from './plan-changes';
import { RESTORE_PLAN, REVISIONS, type Revision } from './plan.operations';

interface Props {
  card: { id: string; revision: number };
  /** Changes whenever the card may have. */
  asOf: string;
  readOnly: boolean;
}

/** Which revision is on the screen. It unfolds to all of them, and to what changed between any two. */
export function Revisions(props: Props) {
  const { revision } = props.card;
  if (revision === 0) return null;
  return (
    <section aria-label="Revisions" className="border-t px-5 py-2.5">
      <Fold
        summary={
          <span className="text-xs/5 text-muted">
            <span className="font-medium text-ink">Revision {revision}</span>
            {revision > 1 && ' · See what changed'}
          </span>
        }
      >
        <Browser {...props} />
      </Fold>
    </section>
  );
}

function Browser({ card: { id: cardId, revision }, asOf, readOnly }: Props) {
  const reading = useQuery(REVISIONS, { cardId }, asOf);
  const [chosen, setChosen] = useState<{ from?: number; to?: number }>({});
  const { busy, refusal, run } = useAction();
  const restore = (number: number) =>
    run(
      () => request(RESTORE_PLAN, { cardId, revision, number }).then(refusalIn),
      () => setChosen({}),
    );

  return (
    <Reading of={reading} what="the revisions">
      {({ revisions }) => {
        const to = chosen.to ?? revisions[0]?.number ?? revision;
        // A person most wants to know what has changed since the last time that anyone read it.
        const lastRead = revisions.find(({ number, verdicts }) => number < to && verdicts.length > 0);
        const from = chosen.from ?? lastRead?.number ?? to - 1;
        const options = revisions.map(({ number }) => ({ value: String(number), label: `Revision ${number}` }));
        const picker = (end: 'from' | 'to', label: string, value: number, more: typeof options = []) => (
          <Select
            label={label}
            options={[...options, ...more]}
            value={String(value)}
            onText={(text) => setChosen({ from, to, [end]: Number(text) })}
          />
        );
        return (
          <div className="space-y-3">
            <ol tabIndex={0} className="max-h-52 divide-y overflow-y-auto rounded-md border">
              {revisions.map((one) => (
                <Entry key={one.number} revision={one}>
                  {!readOnly && one.number !== revision && (
                    <Button
                      look="quiet"
                      aria-label={`Restore revision ${one.number}`}
                      disabled={busy}
                      onClick={() => restore(one.number)}
                    >
                      Restore
                    </Button>
                  )}
                </Entry>
              ))}
            </ol>
            <Alert message={refusal} />
            <div className="flex items-center gap-2 text-xs whitespace-nowrap">
              From {picker('from', 'From', from, [{ value: '0', label: 'Nothing' }])} to {picker('to', 'To', to)}
            </div>
            <PlanChanges key={`${from} ${to}`} cardId={cardId} from={from} to={to} />
          </div>
        );
      }}
    </Reading>
  );
}

function Entry({ revision, children }: { revision: Revision; children: ReactNode }) {
  const { number, by, at, changed, verdicts } = revision;
  return (
    <li className="px-2.5 py-1 text-xs/5">
      <div className="flex min-h-7 items-center gap-2">
        <span className="w-5 shrink-0 font-medium tabular-nums">{number}</span>
        <span className="min-w-0 flex-1">
          {by}{' '}
          <span className="text-muted">
            {changed.length > 0 &&
              `${changed.includes('repository') ? 'changed' : 'wrote'} the ${new Intl.ListFormat('en-GB').format(changed)}`}
          </span>
        </span>
        {children}
        <Time at={at} />
      </div>
      {verdicts.map((verdict) => (
        <p key={verdict.at} className={`line-clamp-3 pb-1 pl-7 ${verdict.note ? 'text-muted' : 'text-good'}`}>
          {verdict.by} {verdict.note ? `asked for changes: ${verdict.note}` : 'approved it'}
        </p>
      ))}
    </li>
  );
}
