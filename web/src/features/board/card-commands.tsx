import { useState } from 'react';
import { useCommands } from '../../ui/commands';
import { dialogOnDemand } from '../../ui/dialog';
import { usePlace } from '../../ui/place';
import type { Moves } from '../move/use-moves';
import type { BoardSummary } from '../workspace/viewer';
import type { Brief } from './board.operations';
import type { Topic } from './card-picker';
import type { LiveBoard } from './live-board';
import type { Voice } from './notices';
import type { FocusedCard } from './use-focused-card';

const CardPicker = dialogOnDemand(async () => (await import('./card-picker')).CardPicker);
const LandDialog = dialogOnDemand(async () => (await import('../delivery/land-dialog')).LandDialog);

type Changes = typeof import('./card-changes');

interface Props {
  board: BoardSummary;
  live: LiveBoard;
  /** The card with the focus, or else the open one. */
  card: Brief | undefined;
  focus: FocusedCard;
  moves: Moves;
  voice: Voice;
}

export function CardCommands({ board, live, card, focus, moves, voice: { tell, announce } }: Props) {
  const openId = usePlace().card;
  const [picking, setPicking] = useState<{ topic: Topic; card: Brief }>();
  const [landing, setLanding] = useState<string>();

  function change(send: (changes: Changes) => Promise<string | undefined>, onDone: () => void) {
    void import('./card-changes')
      .then(send, () => 'Sluice cannot be reached.')
      .then((why) => (why === undefined ? onDone() : tell({ text: why, isTrouble: true })));
  }

  /** Either way it leaves the screen, so the focus goes to its neighbour. */
  function toggleArchived(one: Brief) {
    const { id, archived } = one;
    const lane = live.cards?.lane(one.lane);
    const row = lane?.indexOf(one) ?? 0;
    const neighbour = lane?.cards[row + 1] ?? lane?.cards[row - 1];
    const undo = () =>
      change(
        ({ restoreCard }) => restoreCard(id),
        () => focus.set(id),
      );
    change(
      ({ archiveCard, restoreCard }) => (archived ? restoreCard : archiveCard)(id),
      () => {
        tell(archived ? { text: `${id} is restored.` } : { text: `${id} is archived.`, undo });
        if (focus.id === id) focus.set(neighbour?.id);
      },
    );
  }

  function togglePause({ id, paused }: Brief) {
    change(
      ({ pauseCard, resumeCard }) => (paused ? resumeCard : pauseCard)(id),
      () => announce(`${id} is ${paused ? 'resumed' : 'paused'}.`),
    );
  }

  const offers = (one: Brief) => {
    const pick = (topic: Topic) => () => setPicking({ topic, card: one });
    // The panel offers the palette these two for its own card.
    const isOpen = one.id === openId;
    const shelve = {
      label: `${one.archived ? 'Restore' : 'Archive'} ${one.id}`,
      key: 'x',
      keyOnly: isOpen,
      run: () => toggleArchived(one),
    };
    if (one.archived) return [shelve];
    const state = one.delivery?.state;
    return [
      (state === 'ready' || state === 'published') && {
        label: `Land ${one.id}…`,
        key: 's',
        run: () => setLanding(one.id),
      },
      state !== 'landed' && { label: `Move ${one.id} to…`, key: 'm', run: pick('lane') },
      { label: `Assign ${one.id} to…`, key: 'a', run: pick('assignee') },
      { label: `Set the priority of ${one.id}…`, key: 'p', run: pick('priority') },
      shelve,
      !isOpen && { label: `${one.paused ? 'Resume' : 'Pause'} ${one.id}`, run: () => togglePause(one) },
    ];
  };
  useCommands('Card', card ? offers(card) : []);

  if (landing) return <LandDialog cardId={landing} onClose={() => setLanding(undefined)} />;
  return (
    picking && (
      <CardPicker
        {...picking}
        board={board}
        live={live}
        moves={moves}
        onRefused={(text) => tell({ text, isTrouble: true })}
        onClose={() => setPicking(undefined)}
      />
    )
  );
}
