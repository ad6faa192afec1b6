import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button, THUMB_SIZED } from '../../ui/button';
import { useAction } from '../../ui/form';
import { ReasonDialog } from '../../ui/reason-dialog';
import { Alert } from '../../ui/states';
import { CONFIRM_SPLIT, REJECT_SPLIT, type Graph } from './graph.operations';

interface Props {
  graph: Graph;
  id: number;
  readOnly: boolean;
  onEdit: () => void;
}

/** What each proposed card asks for, as plain text since agents will act on all of it, and a person's answers. */
export function Proposal({ graph: { cardId, nodes, problem, landsFor }, id: proposalId, readOnly, onEdit }: Props) {
  const { busy, refusal, run } = useAction();
  const [isRejecting, setRejecting] = useState(false);
  const confirm = (land: boolean) => run(() => request(CONFIRM_SPLIT, { cardId, proposalId, land }).then(refusalIn));
  return (
    <>
      <Alert message={refusal ?? problem ?? undefined} />
      {!readOnly && (
        <div className="flex flex-wrap gap-2">
          <Button look="accent" className={THUMB_SIZED} disabled={busy} onClick={() => confirm(false)}>
            Confirm
          </Button>
          {!landsFor && (
            <Button className={THUMB_SIZED} disabled={busy} onClick={() => confirm(true)}>
              Confirm, and land each when ready
            </Button>
          )}
          <Button onClick={onEdit}>Edit first</Button>
          <Button onClick={() => setRejecting(true)}>Reject…</Button>
        </div>
      )}
      <dl className="space-y-2">
        {nodes
          .filter(({ state }) => state === 'proposed')
          .map(({ id, title, note }) => (
            <div key={id}>
              <dt className="font-medium">{title}</dt>
              <dd className="whitespace-pre-wrap text-muted">{note ?? 'No description.'}</dd>
            </div>
          ))}
      </dl>
      {isRejecting && (
        <ReasonDialog
          title="Reject the proposal"
          hint="What is wrong with it? Whoever proposes the next one reads this."
          action="Reject"
          send={(note) => request(REJECT_SPLIT, { cardId, proposalId, note }).then(refusalIn)}
          onClose={() => setRejecting(false)}
        />
      )}
    </>
  );
}
