import { useMemo, useState, type ReactNode } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Pending } from '../../ui/pending';
import { adjustPlace, PlaceLink, usePlace, type Place } from '../../ui/place';
import { Banner, Failure, Loading, Placard } from '../../ui/states';
import { isFinal } from '../delivery/delivery.operations';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { Groups } from './groups';
import { MovedNotice } from './moved-notice';
import { ReviewPage, type Occasion } from './review-page';
import { CHANGES, NEWEST, REVIEW_STATE, type Revision } from './review.operations';
import { useNews } from './use-news';

export function ReviewScreen({ board }: { board: BoardSummary }) {
  const { card } = usePlace();
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      {card && board.repositories.length > 1 && <Groups key={`groups of ${card}`} cardId={card} />}
      {card ? (
        <CardReview key={card} board={board} cardId={card} />
      ) : (
        <Nothing title="No card is named" to={{ board: board.key }} link="Open the board">
          Open a card, and review its changes from there.
        </Nothing>
      )}
    </main>
  );
}

/** Holds the commit that is being read. Only the reader replaces it. */
function CardReview({ board, cardId }: { board: BoardSummary; cardId: string }) {
  const since = usePlace().since ?? null;
  const news = useNews(board.key, cardId);
  const { data, problem, reload } = useQuery(NEWEST, { cardId }, news.branch);
  const [read, setRead] = useState<Revision>();
  const newest = data?.changes;
  if (newest && !read) setRead(newest);

  if (!data) return <Pending what="the changes" problem={problem} retry={reload} />;
  if (!newest || !read) {
    return (
      <Nothing title={`${cardId} has no changes yet`} to={{ board: board.key, card: cardId }} link="Open the card">
        They show here once work on it has started.
      </Nothing>
    );
  }

  const hasMoved = newest.commit !== read.commit || newest.base !== read.base;
  const load = (from: string | null) => {
    adjustPlace({ since: from ?? undefined }, 'replace');
    setRead(newest);
  };
  const notice = hasMoved && <MovedNotice read={read} newest={newest} since={since} onLoad={load} />;
  return (
    <>
      {problem && !problem.unreachable && <Banner>The branch may have moved. {problem.message}</Banner>}
      <Diff
        key={[read.commit, read.base, since].join()}
        commit={read.commit}
        since={since}
        revision={news.card}
        occasion={{ card: data.card, notice, readOnly: rightsOn(board).readOnly || isFinal(data.card) }}
      />
    </>
  );
}

function Diff(props: { commit: string; since: string | null; revision: string; occasion: Occasion }) {
  const { commit, since, revision, occasion } = props;
  const cardId = occasion.card.id;
  const shown = useMemo(() => ({ cardId, commit, since }), [cardId, commit, since]);
  const changes = useQuery(CHANGES, shown);
  const state = useQuery(REVIEW_STATE, shown, revision);
  // A new merge base changes the answer for the same commit, and the page must not follow it unasked.
  const [first, setFirst] = useState(changes.data?.changes);
  if (changes.data?.changes && !first) setFirst(changes.data.changes);

  if (first && state.data) {
    return (
      <ReviewPage {...occasion} shown={shown} changes={first} state={state.data.reviewState} reload={state.reload} />
    );
  }
  const failed = [changes, state].find(({ problem }) => problem);
  if (!failed?.problem) return <Loading what="the changes" />;
  if (!since || failed.problem.unreachable)
    return <Failure title="Could not load the changes" message={failed.problem.message} retry={failed.reload} />;
  return (
    <Placard title="These commits cannot be compared">
      <p role="alert">{failed.problem.message}</p>
      <Button onClick={() => adjustPlace({ since: undefined })}>Show all changes</Button>
    </Placard>
  );
}

function Nothing({ title, to, link, children }: { title: string; to: Place; link: string; children: ReactNode }) {
  return (
    <Placard title={title}>
      <p>{children}</p>
      <PlaceLink to={to} className="link">
        {link}
      </PlaceLink>
    </Placard>
  );
}
