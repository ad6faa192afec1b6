import { useId, type ReactNode } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { Consequence, useTerms } from '../delivery/terms';
import { APPROVE_CARD } from './steer.operations';

interface Props {
  cardId: string;
  /** The one on the screen. The server refuses if the card has left it. */
  commit: string;
  look: 'accent' | 'plain';
  onDone?: () => void;
  /** A dialog's way out. It comes first, and so has the focus: a stray Enter approves nothing. */
  cancel?: ReactNode;
}

export function ApproveButton({ cardId, commit, look, onDone, cancel }: Props) {
  const { busy, refusal, run } = useAction();
  const terms = useTerms(cardId);
  const consequence = useId();
  const approve = (land: boolean) => run(() => request(APPROVE_CARD, { cardId, commit, land }).then(refusalIn), onDone);
  return (
    <div className="space-y-2">
      {/* With the key, a press that began on one commit cannot end on the next. */}
      <div key={commit} className="flex gap-2 max-sm:flex-col">
        {cancel}
        <Button look={look} className={THUMB_SIZED} disabled={busy} onClick={() => approve(false)}>
          Approve <code>{commit.slice(0, 7)}</code>
        </Button>
        <Button
          className={THUMB_SIZED}
          aria-describedby={consequence}
          disabled={busy || !terms}
          onClick={() => approve(true)}
        >
          Approve and land
        </Button>
      </div>
      <p id={consequence} className="min-h-5 text-xs/5 text-muted">
        {terms && <Consequence terms={terms} />}
      </p>
      <Alert message={refusal} />
    </div>
  );
}
