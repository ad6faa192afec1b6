import type { ReactNode } from 'react';
import { Button } from './button';
import { Dialog } from './dialog';
import { Form, useAction } from './form';
import { Alert } from './states';

interface Props {
  title: string;
  action: string;
  /** The form still lacks something. */
  disabled?: boolean;
  /** Answers why it was refused, or undefined. */
  submit: () => Promise<string | undefined>;
  onDone?: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A short form, or only a warning to agree to. */
export function AskDialog({ title, action, disabled, submit, onDone, onClose, children }: Props) {
  const { busy, refusal, run } = useAction();
  return (
    <Dialog title={title} firm onClose={onClose}>
      <Form onSubmit={() => run(submit, onDone)}>
        <div className="flex flex-col gap-3">{children}</div>
        <Alert message={refusal} />
        <div className="mt-2 flex justify-end gap-2">
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button look="primary" type="submit" disabled={disabled} aria-busy={busy}>
            {action}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
