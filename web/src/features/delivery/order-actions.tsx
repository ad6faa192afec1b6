import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { CANCEL_DELIVERY, RETRY_CARD } from '../card/steer.operations';
import type { Order } from './delivery.operations';

/** Sluice watches a checkout, CI and workers by itself, so asking it to try again would do nothing. */
const WAITS: Partial<Record<string, { title: string; retry?: string }>> = {
  checkout: { title: 'A checkout is in the way' },
  ci: { title: 'Waiting for CI' },
  parts: { title: 'Waiting for the other repositories' },
  worker: { title: 'Waiting for a worker' },
  base: { title: 'Waiting for the base branch', retry: 'Retry' },
  forge: { title: 'Waiting for the forge', retry: 'Retry' },
  retry: { title: 'Waiting to try again', retry: 'Retry now' },
  person: { title: 'The delivery has stopped', retry: 'Retry' },
};

export const titleOfWait = (order: Order | null) =>
  order ? (WAITS[order.waitsOn ?? '']?.title ?? 'The delivery waits') : 'The pull request needs a person';

interface Props {
  cardId: string;
  order: Order;
  /** Of the button that retries. */
  look?: 'accent' | 'plain';
  isPaused?: boolean;
  /** For a row of a list. */
  dense?: boolean;
}

/** What a person can do about a delivery that is under way. */
export function OrderActions({ cardId, order, look, isPaused = false, dense = false }: Props) {
  const { goal, waitsOn, isPushing } = order;
  const size = dense ? '' : THUMB_SIZED;
  const { busy, refusal, run } = useAction();
  const send = (operation: typeof CANCEL_DELIVERY) => () => run(() => request(operation, { cardId }).then(refusalIn));
  const retry = !isPaused && WAITS[waitsOn ?? '']?.retry;
  return (
    <>
      <div className="flex gap-2 empty:hidden">
        {retry && (
          <Button look={look} className={size} disabled={busy} onClick={send(RETRY_CARD)}>
            {retry}
          </Button>
        )}
        {!isPushing && (
          <Button look={dense ? 'quiet' : 'plain'} className={size} disabled={busy} onClick={send(CANCEL_DELIVERY)}>
            Cancel {!dense && (goal === 'land' ? 'landing' : 'publishing')}
          </Button>
        )}
      </div>
      <Alert message={refusal} />
    </>
  );
}
