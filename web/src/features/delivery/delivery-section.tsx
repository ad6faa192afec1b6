import {
  CircleAlert,
  CircleCheck,
  Clock,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  ListChecks,
} from 'lucide-react';
import { useId } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useAction } from '../../ui/form';
import { PlaceLink } from '../../ui/place';
import { Section } from '../../ui/section';
import { Sentence } from '../../ui/sentence';
import { Spinner } from '../../ui/spinner';
import { Commit, Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import type { Card } from '../card/card.operations';
import { WaiveButton } from '../card/waivers';
import { ReceiptLine } from '../receipts/receipt-line';
import { LAND_CARD, PUBLISH_CARD, type Order, type Terms } from './delivery.operations';
import { Line } from './line';
import { OrderActions } from './order-actions';
import { RequestChecks } from './request-checks';
import { RequestLink } from './request-link';
import { Consequence, Name, useTerms } from './terms';

interface Props {
  card: Card;
  revision: string;
  readOnly: boolean;
  isAdmin: boolean;
}

/** Where a Done card's commit stands. A card that was sent back still shows its pull request. */
export function DeliverySection(props: Props) {
  return (props.card.delivery ?? props.card.pullRequest) && <Delivery {...props} />;
}

function Delivery({ card, revision, readOnly, isAdmin }: Props) {
  const { id, delivery, provenCommit, order, landing, pullRequest, attention, paused } = card;
  const terms = useTerms(id, revision);
  const isInBanner = attention?.reason === 'delivery';
  const isCiWaived = card.waivers.some(({ kind, name }) => kind === 'gate' && name === 'ci');
  const needsCi = delivery && !landing && !isCiWaived && (terms?.delivery.ci === true || order?.waitsOn === 'ci');
  return (
    <Section title="Delivery" note={delivery?.state}>
      {landing && <Landed landing={landing} base={terms?.base} />}
      {provenCommit && !landing?.unproven && (
        <Line icon={<CircleCheck className="text-good" />}>
          {card.waivers.length > 0 ? 'Done, with a waiver,' : 'Proven'} on <Commit sha={provenCommit} />
        </Line>
      )}
      {pullRequest && (
        <Line icon={pullRequest.state === 'closed' ? <GitPullRequestClosed /> : <GitPullRequest />}>
          <RequestLink request={pullRequest} /> is {pullRequest.state}
        </Line>
      )}
      {pullRequest && <RequestChecks key={id} cardId={id} revision={revision} />}
      {needsCi && (
        <Line icon={<ListChecks />} aside={isAdmin && <WaiveButton cardId={id} name="ci" />}>
          It lands only once CI has passed
        </Line>
      )}
      {landing && <ReceiptLine cardId={id} />}
      {order && <Ordered card={card} order={order} isHeld={paused || terms?.paused === true} />}
      {!readOnly && order && !isInBanner && <OrderActions cardId={id} order={order} isPaused={paused} />}
      {!readOnly && provenCommit && terms && <Goals card={card} commit={provenCommit} terms={terms} />}
    </Section>
  );
}

const METHODS: Partial<Record<string, string>> = { merge: 'Merged', squash: 'Squashed', hand: 'Merged by hand' };

function Landed({ landing, base }: { landing: NonNullable<Card['landing']>; base?: string }) {
  const { commit, method, by, at, unproven } = landing;
  return (
    <>
      <Line icon={<GitMerge className={unproven ? '' : 'text-good'} />} aside={<Signed by={by} at={at} />}>
        {METHODS[method]} into {base ? <Name>{base}</Name> : 'the base'} as <Commit sha={commit} />
      </Line>
      {unproven && (
        <Line icon={<CircleAlert className="text-bad" />}>
          <span className="font-medium">Unproven.</span> <Sentence text={unproven} />
        </Line>
      )}
    </>
  );
}

function Ordered({ card, order, isHeld }: { card: Card; order: Order; isHeld: boolean }) {
  const { goal, wait, isPushing } = order;
  const queue = (
    <PlaceLink to={{ view: 'queue', board: card.boardId }} className="link">
      merge queue
    </PlaceLink>
  );
  const why = isHeld && !isPushing ? `It waits for the ${card.paused ? 'card' : 'board'} to be resumed.` : wait;
  return (
    <Line icon={why ? <Clock /> : <Spinner />} aside={<Signed {...order} />}>
      <p role="status">
        {goal === 'publish' ? 'Publishing the pull request' : isPushing ? 'Being pushed' : <>In the {queue}</>}
      </p>
      {why && why !== card.attention?.message && (
        <p className="whitespace-pre-wrap text-muted">
          <Sentence text={why} />
        </p>
      )}
    </Line>
  );
}

const Signed = ({ by, at }: { by: string; at: string }) => (
  <>
    <span className="truncate">{by}</span> <Time at={at} />
  </>
);

function Goals({
  card: { id: cardId, goals, pullRequest },
  commit,
  terms,
}: {
  card: Card;
  commit: string;
  terms: Terms;
}) {
  const { busy, refusal, run } = useAction();
  const consequence = useId();
  const order = (operation: typeof LAND_CARD) => () =>
    run(() => request(operation, { cardId, commit }).then(refusalIn));
  if (goals.length === 0) return null;
  return (
    <>
      {/* With the key, a press that began on one commit cannot end on the next. */}
      <div key={commit} className="flex gap-2 pt-0.5 max-sm:flex-col">
        <Button
          look="primary"
          className={THUMB_SIZED}
          aria-describedby={consequence}
          disabled={busy}
          onClick={order(LAND_CARD)}
        >
          <GitMerge /> <span className="max-w-60 truncate">Land on {terms.base}</span>
        </Button>
        {goals.includes('publish') && (
          <Button className={THUMB_SIZED} disabled={busy} onClick={order(PUBLISH_CARD)}>
            <GitPullRequest /> {pullRequest?.state === 'closed' ? 'Publish again' : 'Open pull request'}
          </Button>
        )}
      </div>
      <p id={consequence} className="text-xs/5 text-muted">
        <Consequence terms={terms} />
      </p>
      <Alert message={refusal} />
    </>
  );
}
