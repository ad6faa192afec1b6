import { useState } from 'react';
import type { DraftCheck } from '../edit.operations';
import { Choice, Versions, type Side } from '../versions';

interface Props {
  conflict: NonNullable<DraftCheck['conflict']>;
  /** The text has changed since this was worked out, and a choice would lose that change. */
  isBehind: boolean;
  onSettled: (text: string, base: unknown) => void;
}

const MOST_SHOWN = 20;

/** Where the draft and the card have both changed. Once each such field has a side, the draft is rebuilt on the card. */
export function Conflict({ conflict: { base, fields }, isBehind, onSettled }: Props) {
  // A choice is about the very values that were on the screen, and lapses if either changes.
  const [chosen, setChosen] = useState(new Map<string, Side>());
  const keyOf = (field: (typeof fields)[number]) => JSON.stringify(field.clashes);
  const disputed = fields.filter(({ clashes }) => clashes.length > 0);

  function choose(key: string, side: Side) {
    const sides = new Map(chosen).set(key, side);
    setChosen(sides);
    if (!disputed.every((field) => sides.has(keyOf(field)))) return;
    const texts = fields.map((field) => (sides.get(keyOf(field)) === 'theirs' ? field.withTheirs : field.withMine));
    onSettled(texts.join(''), base);
  }

  return (
    <section
      aria-label="Conflict"
      className="max-h-[60%] shrink-0 space-y-3 overflow-y-auto border-b border-accent/45 bg-accent-wash px-5 py-3"
    >
      <div role="alert">
        <h3 className="font-semibold text-accent">Someone else changed what you are changing</h3>
        <p className="text-xs/5 text-muted">
          Choose a side, and then save. All other changes, theirs and yours, are kept.
        </p>
      </div>
      {disputed.map((field) => (
        <div key={field.name} role="group" aria-label={field.name} className="space-y-2">
          {field.clashes.slice(0, MOST_SHOWN).map(({ path, theirs, mine }) => (
            <div key={path} className="space-y-1">
              <code className="block font-medium">{path}</code>
              <Versions theirs={theirs} mine={mine} />
            </div>
          ))}
          {field.clashes.length > MOST_SHOWN && <p>And {field.clashes.length - MOST_SHOWN} more.</p>}
          <Choice
            chosen={chosen.get(keyOf(field))}
            disabled={isBehind}
            onChoose={(side) => choose(keyOf(field), side)}
          />
        </div>
      ))}
    </section>
  );
}
