import { type ReactNode } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useAction } from '../../ui/form';
import { boardOf } from '../../ui/place';
import { Sentence } from '../../ui/sentence';
import { Alert } from '../../ui/states';
import type { Order } from '../delivery/delivery.operations';
import { OrderActions, titleOfWait } from '../delivery/order-actions';
import { SettingsLink } from '../settings/settings-link';
import { ApproveButton } from './approve-button';
import { Callout } from './callout';
import { PublishButton } from './publish-button';
import { Question, type Asked } from './question';
import { RETRY_CARD } from './steer.operations';
import { StopButton } from './stop-button';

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
