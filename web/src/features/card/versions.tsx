import { diffWordsWithSpace } from 'diff';
import { useMemo } from 'react';
import { Button } from '../../ui/button';

export type Side = 'theirs' | 'mine';

const LONGEST_COMPARED = 20_000;

/** Two people's values side by side, each with the words that the other lacks marked. Null is a value that was removed. */
export function Versions({ theirs, mine }: Record<Side, string | null>) {
  const parts = useMemo(() => {
    if (theirs === null || mine === null || theirs.length + mine.length > LONGEST_COMPARED) return undefined;
    return diffWordsWithSpace(theirs, mine, { maxEditLength: 500 });
  }, [theirs, mine]);

  const column = (label: string, text: string | null, lacks: 'added' | 'removed') => (
    <figure aria-label={label} className="flex min-w-0 flex-col gap-1">
      <figcaption className="text-xs text-muted">{label}</figcaption>
      <pre
        tabIndex={0}
        className="max-h-40 flex-1 overflow-y-auto rounded-md border bg-raised p-2 font-mono text-xs whitespace-pre-wrap"
      >
        {parts
          ?.filter((part) => !part[lacks])
          .map(({ value, added, removed }, index) =>
            added || removed ? (
              <mark key={index} className="rounded-xs bg-ink/15 text-ink">
                {value}
              </mark>
            ) : (
              value
            ),
          ) ??
          text ?? <span className="text-muted">Removed</span>}
      </pre>
    </figure>
  );
  return (
    <div className="grid grid-cols-2 gap-2">
      {column('Theirs', theirs, 'added')}
      {column('Mine', mine, 'removed')}
    </div>
  );
}

interface ChoiceProps {
  chosen?: Side;
  disabled?: boolean;
  onChoose: (side: Side) => void;
}

/** A button under each column. */
export function Choice({ chosen, disabled, onChoose }: ChoiceProps) {
  return (
    <div className="grid grid-cols-2 gap-2">
      {(['theirs', 'mine'] as const).map((side) => (
        <Button
          key={side}
          look={side === chosen ? 'primary' : 'plain'}
          aria-pressed={chosen && side === chosen}
          disabled={disabled}
          onClick={() => onChoose(side)}
        >
          Keep {side}
        </Button>
      ))}
    </div>
  );
}
