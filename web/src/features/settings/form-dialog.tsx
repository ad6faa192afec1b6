import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Form, useAction } from '../../ui/form';
import { Alert } from '../../ui/states';

interface Props {
  title: string;
  /** The button that sends it. */
  verb: string;
  send: () => Promise<string | undefined>;
  onClose: () => void;
  children: ReactNode;
}

/** It closes once what it sent was accepted. */
export function FormDialog({ title, verb, send, onClose, children }: Props) {
  const { busy, refusal, run } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => run(send, onClose)}>
        <div className="space-y-3">{children}</div>
        <Alert message={refusal} />
        <div className="mt-1 flex justify-end gap-2">
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button look="primary" type="submit" disabled={busy}>
            {verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
