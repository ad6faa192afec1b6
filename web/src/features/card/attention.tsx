import { useState, type MouseEvent, type ReactNode } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { Form, TextArea, useAction } from '../../ui/form';
import { Icon } from '../../ui/icon';
import { Markdown } from '../../ui/markdown';
import { Alert } from '../../ui/states';
import { ANSWER_CARD, RETRY_CARD, type Card } from './card.operations';

const TITLES: Partial<Record<string, string>> = {
  blocked: 'Blocked',
  stopped: 'Stopped',
  run_failed: 'The run failed',
  cap: 'A limit was reached',
  gate: 'A gate needs a person',
  no_agent: 'No agent can take this',
  wip: 'Waiting for room',
};

/** What the card needs from a person. */
export function Attention({ card: { id, question, attention }, readOnly }: { card: Card; readOnly: boolean }) {
  if (question) return <Question key={question.id} cardId={id} question={question} readOnly={readOnly} />;
  if (!attention) return null;
  return (
    <Callout title={TITLES[attention.reason] ?? 'The card waits'}>
      <p className="whitespace-pre-wrap">{attention.message}</p>
      {/* A blocked card goes on by a move, which the panel offers below. */}
      {!readOnly && attention.reason !== 'blocked' && <Retry key={attention.message} cardId={id} />}
    </Callout>
  );
}

function Callout({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="space-y-2 rounded-lg border border-accent/45 bg-accent-wash p-3">
      <h3 className="flex items-center gap-2 font-semibold text-accent">
        <Icon name="attention" /> {title}
      </h3>
      {children}
    </section>
  );
}

function Retry({ cardId }: { cardId: string }) {
  const { busy, refusal, run } = useAction();
  return (
    <>
      <Button look="accent" disabled={busy} onClick={() => run(() => request(RETRY_CARD, { cardId }).then(refusalIn))}>
        Retry
      </Button>
      <Alert message={refusal} />
    </>
  );
}

interface QuestionProps {
  cardId: string;
  question: NonNullable<Card['question']>;
  readOnly: boolean;
}

function Question({ cardId, question: { id, kind, text }, readOnly }: QuestionProps) {
  const [draft, setDraft] = useState('');
  const { busy, refusal, run } = useAction();
  const send = (answer: string) => run(() => request(ANSWER_CARD, { cardId, questionId: id, answer }).then(refusalIn));

  // The next request can take this one's place between the two halves of a double click.
  function allow({ detail: clicks }: MouseEvent) {
    if (clicks <= 1) send('allow');
  }

  if (kind === 'permission') {
    return (
      <Callout title="The agent asks permission">
        {/* Whole and verbatim, since this is what gets allowed. */}
        <pre className="rounded-md border bg-raised p-2.5 font-mono text-xs whitespace-pre-wrap">{text}</pre>
        {!readOnly && (
          <div className="flex gap-2">
            <Button look="accent" disabled={busy} onClick={allow}>
              Allow
            </Button>
            <Button disabled={busy} onClick={() => send('deny')}>
              Deny
            </Button>
          </div>
        )}
        <Alert message={refusal} />
      </Callout>
    );
  }
  return (
    <Callout title="The agent asks">
      <Markdown text={text} />
      {!readOnly && (
        <Form onSubmit={() => send(draft)}>
          <TextArea label="Answer" placeholder="Your answer" required value={draft} onText={setDraft} />
          <Button look="accent" type="submit" className="self-start" disabled={busy || !draft.trim()}>
            Send answer
          </Button>
        </Form>
      )}
      <Alert message={refusal} />
    </Callout>
  );
}
