import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { AskDialog } from '../../ui/ask-dialog';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { TextArea, useAction } from '../../ui/form';
import { adjustPlace } from '../../ui/place';
import { Alert } from '../../ui/states';
import { APPROVE_PLAN, REQUEST_CHANGES } from './plan.operations';

interface Props {
  cardId: string;
  /** The one on the screen. The server refuses if the plan has left it. */
  revision: number;
  look: 'accent' | 'plain';
  onDone: () => void;
}

/** What a person can say of a plan. */
export function PlanVerdict({ cardId, revision, look, onDone }: Props) {
  const { busy, refusal, run } = useAction();
  const [note, setNote] = useDraft(`plan-note:${cardId}`);
  const [noteOn, setNoteOn] = useState<number>();
  const approve = () => run(() => request(APPROVE_PLAN, { cardId, revision }).then(refusalIn), onDone);
  return (
    <div className="space-y-2">
      {/* With the key, a press that began on one revision cannot end on the next. */}
      <div key={revision} className="flex flex-wrap gap-2 max-sm:flex-col">
        <Button look={look} className={THUMB_SIZED} disabled={busy} onClick={approve}>
          Approve revision {revision}
        </Button>
        <Button className={THUMB_SIZED} onClick={() => adjustPlace({ edit: 'yaml' }, 'replace')}>
          Edit and approve
        </Button>
        <Button className={THUMB_SIZED} onClick={() => setNoteOn(revision)}>
          Ask for changes
        </Button>
      </div>
      <Alert message={refusal} />
      {noteOn !== undefined && (
        <AskDialog
          title={`Ask for changes to revision ${noteOn}`}
          action="Send"
          disabled={!note.trim()}
          submit={() => request(REQUEST_CHANGES, { cardId, revision: noteOn, note }).then(refusalIn)}
          onDone={() => {
            setNote('');
            setNoteOn(undefined);
            onDone();
          }}
          onClose={() => setNoteOn(undefined)}
        >
          <TextArea
            label="What should change"
            placeholder="The planner reads this, and answers with a new revision."
            rows={4}
            required
            value={note}
            onText={setNote}
          />
        </AskDialog>
      )}
    </div>
  );
}
