import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { onDemand } from '../../ui/on-demand';
import { usePlace } from '../../ui/place';
import { Key } from '../../ui/stamps';
import type { Moves } from '../move/use-moves';
import { placeOfCard } from './filters';

const MoveNotices = onDemand(async () => (await import('../move/move-notices')).MoveNotices);

const SHOWN_MS = 10_000;

interface Notice {
  text: string;
  /** It stays until it is dismissed. */
  isTrouble?: boolean;
  undo?: () => void;
}

export type Voice = ReturnType<typeof useVoice>;

/** How the board answers an action: `tell` shows a notice, and only a screen reader hears `announce`. */
export function useVoice() {
  const [notice, tell] = useState<Notice>();
  const [news, announce] = useState('');
  useEffect(() => {
    const timer = notice && !notice.isTrouble ? setTimeout(() => tell(undefined), SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return { notice, tell, news, announce };
}

export function Notices({ boardKey, voice, moves }: { boardKey: string; voice: Voice; moves: Moves }) {
  const place = usePlace();
  const openId = place.card;
  const { notice, tell, news } = voice;
  const refused = moves.attempts.filter(({ state, cardId }) => state === 'refused' && cardId !== openId);
  function undo() {
    tell(undefined);
    notice?.undo?.();
  }
  function dismiss() {
    tell(undefined);
    for (const { cardId } of refused) moves.dismiss(cardId);
  }
  useCommands('Board', [
    notice?.undo && { label: 'Undo the archiving', key: 'z', run: undo },
    !openId && (notice ?? refused[0]) && { label: 'Dismiss the notices', key: 'Escape', keyOnly: true, run: dismiss },
  ]);

  return (
    <div className="absolute right-5 bottom-5 z-10 flex max-h-[80%] w-md max-w-[calc(100%-2.5rem)] flex-col gap-2">
      <p aria-live="polite" className="sr-only">
        {news}
      </p>
      {refused.length > 0 && (
        <MoveNotices refused={refused} moves={moves} placeOf={(id) => placeOfCard(place, boardKey, id)} />
      )}
      {notice && (
        <div
          role="alert"
          className={`flex items-center gap-1 self-end rounded-lg border bg-raised p-1.5 pl-3 shadow-xl ${notice.isTrouble ? 'border-bad/35' : ''}`}
        >
          <p className="mr-2">{notice.text}</p>
          {notice.undo && (
            <Button onClick={undo}>
              Undo <Key>Z</Key>
            </Button>
          )}
          <Button look="quiet" aria-label="Dismiss" className="px-1.5!" onClick={() => tell(undefined)}>
            <X />
          </Button>
        </div>
      )}
    </div>
  );
}
