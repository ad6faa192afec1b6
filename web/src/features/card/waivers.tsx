import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { ReasonDialog } from '../../ui/reason-dialog';
import { Section } from '../../ui/section';
import { StateIcon } from '../../ui/state-icon';
import { Alert } from '../../ui/states';
import { REVOKE_WAIVER, WAIVE, type Card } from './card.operations';

export function Waivers({ card: { id: cardId, waivers }, isAdmin }: { card: Card; isAdmin: boolean }) {
  const { busy, refusal, run } = useAction();
  if (waivers.length === 0) return null;
  const revoke = (name: string, isMetric: boolean) =>
    run(() => request(REVOKE_WAIVER, { cardId, name, isMetric }).then(refusalIn));
  return (
    <Section title="Waivers" note="An admin’s word, not proof">
      <ul className="space-y-2">
        {waivers.map(({ kind, name, reason, by }) => (
          <li key={`${kind} ${name}`} className="flex gap-2">
            <StateIcon state="waived" />
            <div className="min-w-0 flex-1">
              <p>
                <span className="mr-1 font-medium">{name}</span>{' '}
                <span className="text-xs text-muted">
                  {kind} · waived by {by}
                </span>
              </p>
              <p className="whitespace-pre-wrap text-muted">{reason}</p>
            </div>
            {isAdmin && (
              <Button
                look="quiet"
                aria-label={`Revoke ${name}`}
                className="-my-1 -mr-2.5"
                disabled={busy}
                onClick={() => revoke(name, kind === 'metric')}
              >
                Revoke
              </Button>
            )}
          </li>
        ))}
      </ul>
      <Alert message={refusal} />
    </Section>
  );
}

interface WaiveProps {
  cardId: string;
  name: string;
  isMetric?: boolean;
  onDone?: () => void;
}

export function WaiveButton({ cardId, name, isMetric = false, onDone }: WaiveProps) {
  const [isAsking, setAsking] = useState(false);
  async function send(reason: string) {
    const refusal = refusalIn(await request(WAIVE, { cardId, name, isMetric, reason }));
    if (refusal === undefined) onDone?.();
    return refusal;
  }
  return (
    <>
      <Button look="quiet" aria-label={`Waive ${name}`} className="-my-1 -mr-2.5" onClick={() => setAsking(true)}>
        Waive
      </Button>
      {isAsking && (
        <ReasonDialog
          title={`Waive ${name} for ${cardId}`}
          hint="Why? It goes on the record, and holds for later commits too, until it is revoked."
          action={isMetric ? 'Waive metric' : 'Waive gate'}
          send={send}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
