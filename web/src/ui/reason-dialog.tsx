import { useState } from 'react';
import { Button } from './button';
import { Dialog } from './dialog';
import { Form, TextArea, useAction } from './form';
import { Alert } from './states';

interface Props {
  title: string;
  hint: string;
  action: string;
  /** Answers why it was refused, or undefined. */
  send: (reason: string) => Promise<string | undefined>;
  onClose: () => void;
}

export function ReasonDialog({ title, hint, action, send, onClose }: Props) {
  const [reason, setReason] = useState('');
  const { refusal, run } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => run(() => send(reason), onClose)}>
        <TextArea label="Reason" placeholder={hint} rows={3} required value={reason} onText={setReason} />
        <Alert message={refusal} />
        <div className="mt-1 flex justify-end gap-2">
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button look="primary" type="submit" disabled={!reason.trim()}>
            {action}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
