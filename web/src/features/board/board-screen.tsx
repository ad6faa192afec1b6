import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { dialogOnDemand } from '../../ui/dialog';
import { onDemand } from '../../ui/on-demand';
import { adjustPlace, usePlace } from '../../ui/place';
import { Banner, Failure, Loading } from '../../ui/states';
import { useMoves, type Move } from '../move/use-moves';
import { SettingsLink } from '../settings/settings-link';
import { rightsOn, useRepositories, type BoardSummary } from '../workspace/viewer';
import { CHECKS_TROUBLE } from './board.operations';
import { CardCommands } from './card-commands';
import { EmptyBoard } from './empty-board';
import { filterIn } from './filters';
import { Lanes } from './lanes';
import type { LiveBoard } from './live-board';
import { Notices, useVoice } from './notices';
import { Toolbar } from './toolbar';
import { useFocusedCard } from './use-focused-card';
import { useLiveBoard } from './use-live-board';
import { useReorder } from './use-reorder';

const CardPanel = onDemand(async () => (await import('../card/card-panel')).CardPanel);
const MoveDialog = dialogOnDemand(async () => (await import('../move/move-dialog')).MoveDialog);
const NewCard = dialogOnDemand(async () => (await import('./new-card')).NewCard);
const ChecksBanner = onDemand(async () => (await import('../repositories/checks-banner')).ChecksBanner);
const ImportDialog = dialogOnDemand(async () => (await import('../issues/import-dialog')).ImportDialog);

export function BoardScreen({ board }: { board: BoardSummary }) {
  const place = usePlace();
  const openId = place.card;
  const filter = filterIn(place);
  const { readOnly, isAdmin } = rightsOn(board);
  const live = useLiveBoard(board.key, filter, openId);
  const { cards, problem } = live;

  const [adding, setAdding] = useState<'card' | 'issues'>();
  const write = () => setAdding('card');
  const importIssues = () => setAdding('issues');
  const voice = useVoice();
  const focus = useFocusedCard();
  const reorder = useReorder(live, voice);
  const moves = useMoves(
    (lane) => live.cards?.lane(lane)?.name ?? lane,
    (id) => live.cards?.get(id)?.lane,
    voice.announce,
  );
  const move = (one: Move) => (one.to === one.from ? reorder(one) : moves.drop(one));

  return (
    <>
      <Toolbar
        board={board}
        live={live}
        filter={filter}
        voice={voice}
        onLeaveSearch={() => focus.set(cards?.lanes.find(({ count }) => count > 0)?.cards[0]?.id)}
        onNewCard={write}
        onImport={importIssues}
      />
      <Banners live={live} />
      <div className="relative flex min-h-0 flex-1">
        <main className="relative isolate flex min-w-0 flex-1">
          {cards && (
            <Lanes
              live={live}
              cards={cards}
              openId={openId}
              focus={focus}
              moves={moves}
              move={readOnly ? undefined : move}
            />
          )}
          {cards?.lanes.every(({ count }) => count === 0) && (
            <EmptyBoard isNarrow={live.isNarrow} onNewCard={readOnly ? undefined : write} />
          )}
          {!cards &&
            (problem ? (
              <Failure title="Could not load the board" message={problem} retry={() => void live.load()} />
            ) : (
              <Loading what="the board" />
            ))}
          <Notices boardKey={board.key} voice={voice} moves={moves} />
        </main>
        {openId && (
          <CardPanel
            key={openId}
            cardId={openId}
            revision={live.revisionOf(openId)}
            revisionOf={(id) => live.revisionOf(id)}
            readOnly={readOnly}
            isAdmin={isAdmin}
            moves={moves}
            onClose={() => adjustPlace({ board: board.key, card: undefined })}
          />
        )}
      </div>
      {!readOnly && (
        <CardCommands
          board={board}
          live={live}
          card={cards?.get(focus.id) ?? cards?.get(openId)}
          focus={focus}
          moves={moves}
          voice={voice}
        />
      )}
      {adding === 'issues' && <ImportDialog boardKey={board.key} onClose={() => setAdding(undefined)} />}
      {adding === 'card' && (
        <NewCard
          board={board}
          onTrouble={(text) => voice.tell({ text, isTrouble: true })}
          onImport={importIssues}
          onClose={() => setAdding(undefined)}
        />
      )}
      {moves.needingReason && (
        <MoveDialog move={moves.needingReason} moves={moves} onClose={() => moves.askReason(undefined)} />
      )}
    </>
  );
}

function Banners({ live }: { live: LiveBoard }) {
  const { key, cards, offline, problem, paused, settingsChanges } = live;
  const others = useRepositories(key).slice(1);
  const { checksTrouble: trouble, board } = useQuery(CHECKS_TROUBLE, { key }, String(settingsChanges)).data ?? {};
  return (
    <>
      {cards && problem && !offline && (
        <Banner>
          The board may be out of date. {problem}{' '}
          <button type="button" className="cursor-pointer underline" onClick={() => void live.load()}>
            Try again
          </button>
        </Banner>
      )}
      {paused && <Banner>The board is paused. Live runs finish, but none starts and no card moves by itself.</Banner>}
      {board?.workflowTrouble && <Banner>{board.workflowTrouble}</Banner>}
      {trouble && (
        <Banner>
          {trouble}{' '}
          <SettingsLink boardKey={key} page="checks">
            Set up checks
          </SettingsLink>
        </Banner>
      )}
      {others.map((one) => (
        <ChecksBanner key={one.key} boardKey={key} repository={one} revision={String(settingsChanges)} />
      ))}
    </>
  );
}
