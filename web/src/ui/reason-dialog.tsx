import { useState } from 'react';
import { AskDialog } from './ask-dialog';
import { TextArea } from './form';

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
  return (
    <AskDialog
      title={title}
      action={action}
      disabled={!reason.trim()}
      submit={() => send(reason)}
      onDone={onClose}
      onClose={onClose}
    >
      <TextArea label="Reason" placeholder={hint} rows={3} required value={reason} onText={setReason} />
    </AskDialog>
  );
}
