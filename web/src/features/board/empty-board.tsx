import { Button } from '../../ui/button';
import { Placard } from '../../ui/states';
import { showOnly } from './filters';

/** It lies over the empty lanes, which still show the way that a card will go. */
export function EmptyBoard({ isNarrow, onNewCard }: { isNarrow: boolean; onNewCard: (() => void) | undefined }) {
  return (
    <div className="absolute top-1/4 left-1/2 w-96 max-w-[calc(100%-3rem)] -translate-x-1/2 rounded-xl border bg-raised shadow-sm">
      {isNarrow ? (
        <Placard title="No card matches">
          <Button onClick={() => showOnly({})}>Clear the filters</Button>
        </Placard>
      ) : (
        <Placard title="No cards yet">
          {onNewCard ? (
            <>
              <p>
                Say what should change. A rough card is enough: it gains a story, a plan and proof on its way to Done.
              </p>
              <Button look="primary" onClick={onNewCard}>
                Write the first card
              </Button>
            </>
          ) : (
            <p>They appear here as soon as a member writes one.</p>
          )}
        </Placard>
      )}
    </div>
  );
}
