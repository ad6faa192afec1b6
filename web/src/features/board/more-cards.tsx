import { useEffect, useEffectEvent } from 'react';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';

interface Props {
  /** It loads as soon as it comes near the screen. Otherwise it waits for a press. */
  isEager: boolean;
  load: () => Promise<string | undefined>;
}

/** Stands in a lane where its next page belongs. */
export function MoreCards({ isEager, load }: Props) {
  const { busy, refusal, run } = useAction();
  const begin = useEffectEvent(() => run(load));
  useEffect(() => {
    if (isEager) begin();
  }, [isEager]);
  return (
    <div className="pt-1.5 text-center">
      <Button look="quiet" className="w-full" disabled={busy} onClick={() => run(load)}>
        {busy ? 'Loading…' : 'Show more'}
      </Button>
      <Alert message={refusal} />
    </div>
  );
}
