import { CircleAlert, Clock } from 'lucide-react';
import { Fragment, type MouseEvent, type ReactNode } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { Form, TextArea, useAction } from '../../ui/form';
import { onDemand } from '../../ui/on-demand';
import { boardOf } from '../../ui/place';
import { Sentence } from '../../ui/sentence';
import { Spelled } from '../../ui/spelled';
import { Alert } from '../../ui/states';
import type { Order } from '../delivery/delivery.operations';
import { OrderActions, titleOfWait } from '../delivery/order-actions';
import { SettingsLink } from '../settings/settings-link';
import { ApproveButton } from './approve-button';
import { PublishButton } from './publish-button';
import { ANSWER_CARD, RETRY_CARD } from './steer.operations';
import { StopButton } from './stop-button';

const Markdown = onDemand(
  async () => (await import('../../ui/markdown')).Markdown,
  ({ text }: { text: string }) => <p className="whitespace-pre-wrap">{text}</p>,
);

/** No retry helps with these. The card's graph offers what does. */
const OF_THE_GRAPH = {
  dependencies: 'Waiting for other cards',
  held: 'Held by a card that failed',
  lost_dependency: 'A dependency is gone',
  sub_cards: 'Waiting for its sub-cards',
  sub_card_asks: 'A sub-card needs a person',
  split: 'A split is proposed',
  replan: 'The goal is held up',
};

const TITLES: Partial<Record<string, string>> = {
  approval: 'Needs approval',
  plan_approval: 'The plan needs approval',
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
  publish: 'Ready for its pull request',
  wip: 'Waiting for room',
  imported: 'Waiting to be started',
  ...OF_THE_GRAPH,
  issue: 'The issue was not closed',
};

const SETTINGS: Partial<Record<string, { page: string; children: string }>> = {
  no_agent: { page: 'general', children: 'Choose an agent' },
  budget: { page: 'budgets', children: 'Change budgets' },
  day_budget: { page: 'budgets', children: 'Change budgets' },
  base: { page: 'checks', children: 'See the checks' },
};

interface Asked {
  id: number;
  kind: string;
  text: string;
  choices: string[] | null;
}

interface Props {
  card: {
    id: string;
    repository?: string | null;
    attention: { reason: string; message: string; needsPerson: boolean } | null;
    question: Asked | null;
    delivery: object | null;
    order: Order | null;
  };
  /** The commit that an approval would be of. */
  commit?: string | null;
  readOnly: boolean;
  onApproved?: () => void;
  /** The answers to a plan, given only where the plan can be read. */
  planVerdict?: ReactNode;
}

/** What the card needs from a person, or waits for. */
export function Attention({ card, commit, readOnly, onApproved, planVerdict }: Props) {
  const { id, repository, question, attention, delivery, order } = card;
  if (question) return <Question key={question.id} cardId={id} question={question} readOnly={readOnly} />;
  if (!attention) return null;
  const { reason, message, needsPerson } = attention;
  const setting = SETTINGS[reason];

  function action() {
    // A blocked card goes on by a move, which the panel offers below. No retry gives the day more budget.
    if (readOnly || reason === 'blocked' || reason === 'day_budget' || reason in OF_THE_GRAPH) return null;
    // A Done card with no order goes on by a new one, which the panel offers below.
    if (reason === 'delivery' && delivery) return order && <OrderActions cardId={id} order={order} look="accent" />;
    if (reason === 'ci') return <StopButton cardId={id} />;
    if (reason === 'approval' && commit)
      return <ApproveButton cardId={id} commit={commit} look="accent" onDone={onApproved} />;
    if (reason === 'plan_approval') return planVerdict;
    if (reason === 'publish') return <PublishButton key={message} cardId={id} />;
    if (reason === 'imported') return <Retry cardId={id} look="accent" label="Start" />;
    if (reason === 'issue')
      return (
        <div className="flex items-start gap-2 max-sm:flex-col">
          <Retry cardId={id} look="accent" />
          <StopButton cardId={id} label="Leave the issue" />
        </div>
      );
    return <Retry key={message} cardId={id} look={needsPerson ? 'accent' : 'plain'} />;
  }
  return (
    <Callout
      title={reason === 'delivery' ? titleOfWait(order) : (TITLES[reason] ?? 'The card waits')}
      quiet={!needsPerson}
    >
      <p className="whitespace-pre-wrap">
        <Sentence text={message} />
      </p>
      {setting && <SettingsLink boardKey={boardOf(id)} repo={repository ?? undefined} asButton {...setting} />}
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

export const StartAnyway = ({ cardId }: { cardId: string }) => (
  <Retry cardId={cardId} look="plain" label="Start anyway" />
);

function Retry({ cardId, look, label = 'Retry' }: { cardId: string; look: 'accent' | 'plain'; label?: string }) {
  const { busy, refusal, run } = useAction();
  return (
    <>
      <Button
        look={look}
        className={THUMB_SIZED}
        disabled={busy}
        onClick={() => run(() => request(RETRY_CARD, { cardId }).then(refusalIn))}
      >
        {label}
      </Button>
      <Alert message={refusal} />
    </>
  );
}

interface QuestionProps {
  cardId: string;
  question: Asked;
  readOnly: boolean;
}

function Question({ cardId, question: { id, kind, text, choices }, readOnly }: QuestionProps) {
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
