import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { Form, TextArea, useAction } from '../../ui/form';
import { Markdown } from '../../ui/markdown';
import { Section } from '../../ui/section';
import { Alert } from '../../ui/states';
import { COMMENT, type Card } from './card.operations';

const COMMENTS_SENT = 20;

export function Comments({ card: { id, comments }, readOnly }: { card: Card; readOnly: boolean }) {
  const [comment, setComment] = useState('');
  const { busy, refusal, run } = useAction();
  const send = () => request(COMMENT, { cardId: id, fields: { comment } }).then(refusalIn);

  return (
    <Section title="Comments" note={comments.length >= COMMENTS_SENT && 'Any earlier ones are in the history'}>
      {comments.map(({ by, text }, index) => (
        <article key={index}>
          <p className="text-xs font-medium text-muted">{by}</p>
          <Markdown text={text} />
        </article>
      ))}
      {readOnly && comments.length === 0 && <p className="text-muted">None yet.</p>}
      {!readOnly && (
        <Form onSubmit={() => run(send, () => setComment(''))}>
          <TextArea
            label="Comment"
            placeholder="Leave a comment"
            required
            readOnly={busy}
            value={comment}
            onText={setComment}
          />
          <Alert message={refusal} />
          {comment.trim() && (
            <Button type="submit" className="self-end" disabled={busy}>
              Comment
            </Button>
          )}
        </Form>
      )}
    </Section>
  );
}
