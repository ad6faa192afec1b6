import { useState, type ReactNode } from 'react';
import { Button } from '../../ui/button';
import { FormDialog } from './form-dialog';

interface Props {
  name: string;
  send: () => Promise<string | undefined>;
  /** What follows from removing it. */
  children: ReactNode;
}

export function RemoveButton({ name, send, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look="quiet" aria-label={`Remove ${name}`} onClick={() => setOpen(true)}>
        Remove
      </Button>
      {isOpen && (
        <FormDialog title={`Remove ${name}?`} verb="Remove" send={send} onClose={() => setOpen(false)}>
          <p className="text-muted">{children}</p>
        </FormDialog>
      )}
    </>
  );
}
