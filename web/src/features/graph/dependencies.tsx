import { X } from 'lucide-react';
import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Labelled, TextInput, useAction } from '../../ui/form';
import { boardOf } from '../../ui/place';
import { Alert } from '../../ui/states';
import { CHANGE_DEPENDENCIES } from './graph.operations';

/** A button for each, which removes it. */
export function Dependencies({ cardId, ids }: { cardId: string; ids: string[] }) {
  const { busy, refusal, run } = useAction();
  const remove = (id: string) => run(() => request(CHANGE_DEPENDENCIES, { cardId, remove: [id] }).then(refusalIn));
  return (
    <>
      {ids.map((id) => (
        <Button key={id} look="quiet" disabled={busy} aria-label={`Remove ${id}`} onClick={() => remove(id)}>
          {id} <X />
        </Button>
      ))}
      <Alert message={refusal} />
    </>
  );
}

export function AddDependency({ cardId, onClose }: { cardId: string; onClose: () => void }) {
  const [typed, setTyped] = useState('');
  const key = boardOf(cardId);
  const add = typed.split(/[\s,]+/).flatMap((word) => (/^\d+$/.test(word) ? `${key}-${word}` : word || []));
  return (
    <AskDialog
      title={`What must land before ${cardId}?`}
      action="Add"
      disabled={add.length === 0}
      submit={() => request(CHANGE_DEPENDENCIES, { cardId, add }).then(refusalIn)}
      onDone={onClose}
      onClose={onClose}
    >
      <Labelled label="Cards" hint="If its code is being written already, it goes back to wait, and keeps its work.">
        <TextInput label="Cards" placeholder={`${key}-12, ${key}-14`} required value={typed} onText={setTyped} />
      </Labelled>
    </AskDialog>
  );
}
