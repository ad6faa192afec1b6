import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { STOP_CARD } from './steer.operations';

interface Props {
  cardId: string;
  label?: string;
  /** It stops a run alone, and a delivery goes on. */
  keepOrder?: boolean;
}

export function StopButton({ cardId, label = 'Stop', keepOrder = false }: Props) {
  const { busy, refusal, run } = useAction();
  return (
    <div className="flex items-center gap-2">
      <Alert message={refusal} />
      <Button disabled={busy} onClick={() => run(() => request(STOP_CARD, { cardId, keepOrder }).then(refusalIn))}>
        {label}
      </Button>
    </div>
  );
}
