import { useQuery } from '../../graphql/use-query';
import { onDemand } from '../../ui/on-demand';
import { adjustPlace, usePlace } from '../../ui/place';
import { Banner, Failure, Loading } from '../../ui/states';
import { MoveDialog } from '../move/move-dialog';
import { MoveNotices } from '../move/move-notices';
import { useMoves } from '../move/use-moves';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { BoardHeader } from './board-header';
import { CHECKS_TROUBLE } from './board.operations';
import { Lanes } from './lanes';
import { NewCard } from './new-card';
import { useBoard } from './use-board';

const CardPanel = onDemand(async () => (await import('../card/card-panel')).CardPanel);

export function BoardScreen({ board }: { board: BoardSummary }) {
  const cardId = usePlace().card;
  const { readOnly, isAdmin } = rightsOn(board);
  const { key } = board;
  const { lanes, cards, heard, offline, watch, problem, showMore, reload } = useBoard(key);
  const trouble = useQuery(CHECKS_TROUBLE, { key }, String(watch)).data?.checksTrouble;
  const moves = useMoves(
    (lane) => lanes?.find(({ id }) => id === lane)?.name ?? lane,
    (id) => cards[id]?.lane,
  );

  return (
    <>
      <BoardHeader board={board}>{!readOnly && <NewCard boardKey={key} />}</BoardHeader>
      {offline && <Banner>Offline. What you see may be out of date. Reconnecting…</Banner>}
      {lanes && problem && !offline && (
        <Banner>
          The board may be out of date. {problem}{' '}
          <button type="button" className="cursor-pointer underline" onClick={reload}>
            Try again
          </button>
        </Banner>
      )}
      {trouble && <Banner>{trouble}</Banner>}

      <div className="relative flex min-h-0 flex-1">
        <main className="relative flex min-w-0 flex-1">
          {lanes && (
            <Lanes boardKey={key} lanes={lanes} openId={cardId} readOnly={readOnly} moves={moves} showMore={showMore} />
          )}
          {!lanes &&
            (problem ? (
              <Failure title="The board did not load" message={problem} retry={reload} />
            ) : (
              <Loading what="the board" />
            ))}
          <MoveNotices boardKey={key} moves={moves} exceptFor={cardId} />
        </main>
        {cardId && (
          <CardPanel
            key={cardId}
            cardId={cardId}
            revision={[watch, heard[cardId]].join('.')}
            readOnly={readOnly}
            isAdmin={isAdmin}
            moves={moves}
            onClose={() => adjustPlace({ board: key, card: undefined })}
          />
        )}
      </div>
      {moves.needingReason && <MoveDialog move={moves.needingReason} moves={moves} />}
    </>
  );
}
