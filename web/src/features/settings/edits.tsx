import { useState } from 'react';
import { Button } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';

type Changes<Name extends string> = Partial<Record<Name, string>>;

/** A form that holds, and saves, only the fields that were edited. So it never undoes what another admin has saved. */
export function useEdits<Name extends string>(
  draftName: string,
  saved: Changes<Name>,
  send: (changes: Changes<Name>) => Promise<string | undefined>,
) {
  const [draft, setDraft] = useDraft(draftName);
  const edited = JSON.parse(draft || '{}') as Changes<Name>;
  // What was sent stands in for `saved` until that has been read again.
  const [sent, setSent] = useState<{ over: string; changes: Changes<Name> }>();
  const reading = JSON.stringify(saved);
  if (sent && sent.over !== reading) setSent({ over: reading, changes: {} });
  const known = { ...saved, ...sent?.changes };
  const { busy, refusal, run } = useAction();

  function edit(name: Name, text: string) {
    const kept = Object.entries({ ...edited, [name]: text }).filter(([one, value]) => value !== known[one as Name]);
    setDraft(kept.length > 0 ? JSON.stringify(Object.fromEntries(kept)) : '');
  }
  function save() {
    if (!draft) return;
    run(
      () => send(edited),
      () => {
        setSent({ over: reading, changes: edited });
        setDraft('');
      },
    );
  }
  return {
    field: (name: Name) => ({
      value: edited[name] ?? known[name] ?? '',
      disabled: busy,
      onText: (text: string) => edit(name, text),
    }),
    save,
    bar: { isEdited: draft !== '', wasSaved: sent !== undefined, busy, refusal, discard: () => setDraft('') },
  };
}

export function SaveBar({ isEdited, wasSaved, busy, refusal, discard }: ReturnType<typeof useEdits>['bar']) {
  return (
    <div className="mt-1 flex flex-wrap items-center gap-2">
      <Button look="primary" type="submit" disabled={!isEdited || busy}>
        Save
      </Button>
      {isEdited && (
        <Button look="quiet" onClick={discard}>
          Discard
        </Button>
      )}
      <span role="status" className="text-xs text-muted">
        {wasSaved && !isEdited && 'Saved'}
      </span>
      {isEdited && <Alert message={refusal} />}
    </div>
  );
}
