import { useState } from 'react';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Form, TextArea, useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import type { Move, Moves } from './use-moves';

export function ReasonDialog({ move, moves }: { move: Move; moves: Moves }) {
  const [reason, setReason] = useState('');
  const { refusal, run } = useAction();
  const close = () => moves.askReason(undefined);
  return (
    <Dialog title={`Move ${move.cardId} to ${moves.nameOf(move.to)}`} onClose={close}>
      <Form onSubmit={() => run(() => moves.sendWithReason(move, reason), close)}>
        <TextArea
          label="Reason"
          placeholder="Why? Whoever works on the card next reads this."
          rows={3}
          required
          value={reason}
          onText={setReason}
        />
        <Alert message={refusal} />
        <div className="mt-1 flex justify-end gap-2">
          <Button look="quiet" onClick={close}>
            Cancel
          </Button>
          <Button look="primary" type="submit" disabled={!reason.trim()}>
            Move card
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
