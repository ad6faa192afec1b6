import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import type { Card } from './card.operations';
import { UPDATE_CARD } from './edit.operations';
import { Choice, Versions } from './versions';

type Field = 'title' | 'priority' | 'labels';
type Value = Card[Field];

const shown = (value: Value) => [value].flat().join(', ');

/** Saves one field in place. If someone else got there first, `trouble` shows both values, and the person chooses. */
export function useFieldEdit(card: Card, reload: () => void) {
  const { busy, refusal, run } = useAction();
  const [clash, setClash] = useState<{ field: Field; mine: Value }>();

  /** `seen` is the value on the screen when the edit began. */
  function save(field: Field, mine: Value, seen: Value, onDone?: () => void) {
    run(async () => {
      const answer = await request(UPDATE_CARD, {
        cardId: card.id,
        fields: { [field]: mine },
        base: { [field]: seen },
      });
      const result = answer.data?.result;
      const hasClashed = result?.__typename === 'Refusal' && result.code === 'conflict';
      if (answer.data) setClash(hasClashed ? { field, mine } : undefined);
      reload();
      return hasClashed ? undefined : refusalIn(answer);
    }, onDone);
  }

  const trouble = clash ? (
    <section role="alert" className="space-y-2 rounded-lg border border-accent/45 bg-accent-wash p-3">
      <h3 className="font-semibold text-accent">Someone else changed the {clash.field} meanwhile</h3>
      <Versions theirs={shown(card[clash.field])} mine={shown(clash.mine)} />
      <Choice
        disabled={busy}
        onChoose={(side) => (side === 'mine' ? save(clash.field, clash.mine, card[clash.field]) : setClash(undefined))}
      />
      <Alert message={refusal} />
    </section>
  ) : (
    <Alert message={refusal} />
  );
  return { save, trouble };
}

export type SaveField = ReturnType<typeof useFieldEdit>['save'];
