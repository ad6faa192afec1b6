import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { RemoveButton } from '../settings/remove-button';
import { DRAIN_WORKER, REMOVE_WORKER, type Worker } from './workers.operations';

export function DrainButton({ worker: { id, name } }: { worker: Worker }) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button look="quiet" aria-label={`Drain ${name}`} onClick={() => setOpen(true)}>
        Drain
      </Button>
      {isOpen && (
        <AskDialog
          title={`Drain ${name}?`}
          action="Drain"
          submit={() => send(DRAIN_WORKER, { id }, close)}
          onClose={close}
        >
          <p className="text-muted">
            It takes no new work, lets its runs finish, hands its cards to other workers, and exits.
          </p>
        </AskDialog>
      )}
    </>
  );
}

export const ForgetButton = ({ worker: { id, name } }: { worker: Worker }) => (
  <RemoveButton name={name} remove={(close) => send(REMOVE_WORKER, { id }, close)}>
    It leaves this list, and any cards that it holds go on from their last checkpoints. Its data folder stays as it is.
  </RemoveButton>
);
