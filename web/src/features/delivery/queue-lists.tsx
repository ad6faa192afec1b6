import { CircleAlert, CircleCheck, Clock, GitMerge, GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Group, Rows } from '../../ui/page';
import { Sentence } from '../../ui/sentence';
import { Spinner } from '../../ui/spinner';
import { Commit, Time } from '../../ui/stamps';
import { OrderActions } from './order-actions';
import { QueueRow } from './queue-row';
import type { Entry, Queue } from './queue.operations';
import { RequestLink } from './request-link';

interface Props {
  queue: Queue;
  readOnly: boolean;
  onLand: (card: Entry) => void;
}

export function QueueLists({ queue: { queued, published, ready, landed }, readOnly, onLand }: Props) {
  const at = (...steps: string[]) => queued.cards.filter(({ step }) => steps.includes(step ?? ''));
  const [atWork, next, waiting] = [at('pushing', 'checking', 'publishing'), at('next'), at('waiting')];
  const turnOf = (card: Entry) => next.filter(({ repository }) => repository === card.repository).indexOf(card) + 1;
  const ordered = (card: Entry, icon: ReactNode) => <Ordered key={card.id} {...{ card, icon, readOnly }} />;
  const landable = (card: Entry, icon: ReactNode, detail: ReactNode) => (
    <QueueRow key={card.id} card={card} icon={icon} detail={detail}>
      {!readOnly && card.goals.includes('land') && (
        <Button aria-label={`Land ${card.id}`} onClick={() => onLand(card)}>
          Land…
        </Button>
      )}
    </QueueRow>
  );
  const idle =
    ready.cards.length + published.cards.length + waiting.length > 0
      ? 'Nothing is being landed.'
      : 'Nothing is being landed. A card can land once it is in Done, and will show here.';

  return (
    <>
      <Group title="Landing">
        <Rows empty={idle}>
          {[...atWork.map((card) => ordered(card, <Spinner />)), ...next.map((card) => ordered(card, turnOf(card)))]}
        </Rows>
      </Group>
      <List title="Waiting" lead="Each keeps its place, and lets others pass meanwhile.">
        {waiting.map((card) => ordered(card, card.attention?.needsPerson ? <NeedsPerson /> : <Clock />))}
      </List>
      {queued.hasMore && <More>More cards are queued behind these.</More>}
      <List title="Open pull requests" hasMore={published.hasMore}>
        {published.cards.map((card) =>
          landable(card, <GitPullRequest />, card.pullRequest && <RequestLink request={card.pullRequest} />),
        )}
      </List>
      <List title="Ready" hasMore={ready.hasMore}>
        {ready.cards.map((card) =>
          landable(card, card.attention?.needsPerson ? <NeedsPerson /> : <CircleCheck />, card.activity),
        )}
      </List>
      <List title="Landed lately">
        {landed.cards.map((card) => (
          <Landed key={card.id} card={card} />
        ))}
      </List>
    </>
  );
}

const NeedsPerson = () => (
  <CircleAlert role="img" aria-hidden={false} aria-label="Needs a person" className="text-accent" />
);

const More = ({ children }: { children: string }) => <p className="text-center text-xs text-muted">{children}</p>;

function List(props: { title: string; lead?: string; hasMore?: boolean; children: ReactNode[] }) {
  const { hasMore, children, ...heading } = props;
  if (children.length === 0) return null;
  return (
    <Group {...heading}>
      <Rows>{children}</Rows>
      {hasMore && <More>These are the newest. The rest are on the board.</More>}
    </Group>
  );
}

function Ordered({ card, icon, readOnly }: { card: Entry; icon: ReactNode; readOnly: boolean }) {
  const { id, step, order, activity, paused } = card;
  if (!order) return null;
  const says = step === 'next' ? `Queued by ${order.by}` : ((paused ? activity : order.wait) ?? activity ?? '');
  return (
    <QueueRow
      card={card}
      icon={icon}
      detail={
        <span className="line-clamp-4">
          <Sentence text={says} />
        </span>
      }
    >
      <span className="flex max-sm:hidden">
        <Time at={order.at} />
      </span>
      {!readOnly && <OrderActions cardId={id} order={order} isPaused={paused} dense />}
    </QueueRow>
  );
}

function Landed({ card }: { card: Entry }) {
  if (!card.landing) return null;
  const { commit, by, at, unproven } = card.landing;
  return (
    <QueueRow
      card={card}
      icon={unproven ? <CircleAlert className="text-bad" /> : <GitMerge />}
      detail={unproven && <Sentence text={`Unproven. ${unproven}`} />}
    >
      <span className="max-w-32 truncate text-xs text-muted max-sm:hidden">{by}</span> <Commit sha={commit} />{' '}
      <Time at={at} />
    </QueueRow>
  );
}
