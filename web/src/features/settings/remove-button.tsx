import { useState, type ReactNode } from 'react';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';

interface Props {
  name: string;
  remove: (close: () => void) => Promise<string | undefined>;
  /** What follows from removing it. */
  children: ReactNode;
}

export function RemoveButton({ name, remove, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button look="quiet" aria-label={`Remove ${name}`} onClick={() => setOpen(true)}>
        Remove
      </Button>
      {isOpen && (
        <AskDialog title={`Remove ${name}?`} action="Remove" submit={() => remove(close)} onClose={close}>
          <p className="text-muted">{children}</p>
        </AskDialog>
      )}
    </>
  );
}
