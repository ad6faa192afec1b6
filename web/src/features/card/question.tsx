import { Fragment, type MouseEvent } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { Form, TextArea, useAction } from '../../ui/form';
import { onDemand } from '../../ui/on-demand';
import { Spelled } from '../../ui/spelled';
import { Alert } from '../../ui/states';
import { Callout } from './callout';
import { ANSWER_CARD } from './steer.operations';

const Markdown = onDemand(
  async () => (await import('../../ui/markdown')).Markdown,
  ({ text }: { text: string }) => <p className="whitespace-pre-wrap">{text}</p>,
);

export interface Asked {
  id: number;
  kind: string;
  text: string;
  choices: string[] | null;
}

interface Props {
  cardId: string;
  question: Asked;
  readOnly: boolean;
}

/** What a run asks of a person: a permission, or an answer. */
export function Question({ cardId, question: { id, kind, text, choices }, readOnly }: Props) {
  const [draft, setDraft] = useDraft(`answer:${cardId}`);
  const { busy, refusal, run } = useAction();
  const send = (answer: string, onDone?: () => void) =>
    run(() => request(ANSWER_CARD, { cardId, questionId: id, answer }).then(refusalIn), onDone);

  // The next request can take this one's place between the two halves of a double click.
  function allow({ detail: clicks }: MouseEvent) {
    if (clicks <= 1) send('allow');
  }

  if (kind === 'permission') {
    return (
      <Callout title="The agent asks permission">
        {/* Whole and verbatim, since this is what gets allowed. */}
        <pre className="rounded-md border bg-raised p-2.5 font-mono text-xs whitespace-pre-wrap">
          {text.split('\n').map((line, index) => (
            <Fragment key={index}>
              {index > 0 && '\n'}
              <Spelled text={line} />
            </Fragment>
          ))}
        </pre>
        {!readOnly && (
          <div className="flex gap-2">
            <Button look="accent" className={THUMB_SIZED} disabled={busy} onClick={allow}>
              Allow
            </Button>
            <Button className={THUMB_SIZED} disabled={busy} onClick={() => send('deny')}>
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
      {choices && (
        <div role="group" aria-label="Choices" className="flex flex-wrap gap-2">
          {choices.map((choice, index) => (
            <Button
              key={index}
              className="h-auto! min-h-7 max-w-full py-1 text-left whitespace-normal! wrap-anywhere max-sm:min-h-11 max-sm:w-full"
              disabled={busy || readOnly}
              onClick={({ detail: clicks }) => clicks <= 1 && send(choice)}
            >
              {choice}
            </Button>
          ))}
        </div>
      )}
      {!readOnly && (
        <Form onSubmit={() => send(draft, () => setDraft(''))}>
          <TextArea label="Answer" placeholder="Your answer" required value={draft} onText={setDraft} />
          <Button look="accent" type="submit" className={`self-start ${THUMB_SIZED}`} disabled={busy || !draft.trim()}>
            Send answer
          </Button>
        </Form>
      )}
      <Alert message={refusal} />
    </Callout>
  );
}
