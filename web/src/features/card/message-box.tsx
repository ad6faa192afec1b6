import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { Form, TextArea, useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { MESSAGE_CARD } from './steer.operations';

export function MessageBox({ cardId }: { cardId: string }) {
  const [text, setText] = useState('');
  const { busy, refusal, run } = useAction();
  const send = () => request(MESSAGE_CARD, { cardId, text }).then(refusalIn);

  return (
    <Form onSubmit={() => run(send, () => setText(''))}>
      <TextArea
        label="Message"
        placeholder="Tell the agent something"
        required
        readOnly={busy}
        value={text}
        onText={setText}
      />
      <Alert message={refusal} />
      {text.trim() && (
        <Button type="submit" className="self-end" disabled={busy}>
          Interrupt and send
        </Button>
      )}
    </Form>
  );
}
