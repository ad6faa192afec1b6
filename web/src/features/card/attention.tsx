import { CircleAlert, Clock } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { Form, TextArea, useAction } from '../../ui/form';
import { Markdown } from '../../ui/markdown';
import { Sentence } from '../../ui/sentence';
import { Alert } from '../../ui/states';
import { isUnmet } from '../move/gate-list';
import { ApproveButton } from './approve-button';
import { ANSWER_CARD, RETRY_CARD, type Card } from './card.operations';
import { StopButton } from './stop-button';
import { needsPerson } from './waits';

const TITLES: Partial<Record<string, string>> = {
  approval: 'Needs approval',
  blocked: 'Blocked',
  stopped: 'Stopped',
  run_failed: 'The run failed',
  cap: 'A limit was reached',
  budget: 'The budget is used up',
  day_budget: "Today's budget is used up",
  usage_limit: 'The agent is at its usage limit',
  gate: 'A gate needs a person',
  no_agent: 'No agent can take this',
  base: 'Waiting for the base branch',
  ci: 'Waiting for CI',
  wip: 'Waiting for room',
};

interface Props {
  card: Card;
  /** The commit that an approval would be of. */
  commit?: string;
  readOnly: boolean;
  onApproved: () => void;
}

/** What the card needs from a person, or waits for. */
export function Attention({ card: { id, question, attention, gates }, commit, readOnly, onApproved }: Props) {
  if (question) return <Question key={question.id} cardId={id} question={question} readOnly={readOnly} />;
  if (!attention) return null;
  const { reason } = attention;

  // The gate's reasons were read together with the commit. Those that the card asked with may be of an earlier one.
  const gate = reason === 'approval' ? gates.find((one) => one.gate === 'approval' && isUnmet(one)) : undefined;
  const { message } = gate ?? attention;

  function action() {
    // A blocked card goes on by a move, which the panel offers below. No retry gives the day more budget.
    if (readOnly || reason === 'blocked' || reason === 'day_budget') return null;
    if (reason === 'ci') return <StopButton cardId={id} />;
    if (gate && commit) return <ApproveButton cardId={id} commit={commit} look="accent" onDone={onApproved} />;
    return <Retry key={message} cardId={id} look={needsPerson(attention) ? 'accent' : 'plain'} />;
  }
  return (
    <Callout title={TITLES[reason] ?? 'The card waits'} quiet={!needsPerson(attention)}>
      <p className="whitespace-pre-wrap">
        <Sentence text={message} />
      </p>
      {action()}
    </Callout>
  );
}

function Callout({ title, quiet = false, children }: { title: string; quiet?: boolean; children: ReactNode }) {
  const colours = quiet ? 'bg-sunken' : 'border-accent/45 bg-accent-wash';
  return (
    <section aria-label={title} className={`space-y-2 rounded-lg border p-3 ${colours}`}>
      <h3 className={`flex items-center gap-2 font-semibold ${quiet ? '' : 'text-accent'}`}>
        {quiet ? <Clock /> : <CircleAlert />} {title}
      </h3>
      {children}
    </section>
  );
}

function Retry({ cardId, look }: { cardId: string; look: 'accent' | 'plain' }) {
  const { busy, refusal, run } = useAction();
  return (
    <>
      <Button look={look} disabled={busy} onClick={() => run(() => request(RETRY_CARD, { cardId }).then(refusalIn))}>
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
