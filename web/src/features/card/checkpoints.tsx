import { useEffect, useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { watch } from '../../graphql/watch';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { useAction } from '../../ui/form';
import { Section } from '../../ui/section';
import { Commit, Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { useRemoval } from '../retention/use-removal';
import { CHECKPOINT_TAKEN, CHECKPOINTS, ROLL_BACK } from './card.operations';

const SHOWN_AT_FIRST = 5;

const OCCASIONS: Partial<Record<string, string>> = {
  turn: 'After a turn',
  edit: 'Before or after an edit',
  backup: 'For a backup',
  merge: 'Before merging the base',
  rollback: 'Before a rollback',
  reclaim: 'Before the worktree was reclaimed',
  adoption: 'As it was adopted',
  handover: 'Before leaving its worker',
  stray: 'Left on a former worker',
};

function useCheckpoints(cardId: string) {
  const [heard, setHeard] = useState(0);
  useEffect(() => {
    const readAgain = () => setHeard((count) => count + 1);
    return watch(CHECKPOINT_TAKEN, { cardId }, { onData: readAgain, onLost: readAgain });
  }, [cardId]);
  return useQuery(CHECKPOINTS, { cardId }, String(heard));
}

export function Checkpoints({ cardId, readOnly }: { cardId: string; readOnly: boolean }) {
  const { data, problem } = useCheckpoints(cardId);
  const checkpoints = data?.checkpoints ?? [];
  const [showsAll, setShowsAll] = useState(false);
  const [chosen, setChosen] = useState<number>();
  if (checkpoints.length === 0 && !problem) return null;
  const shown = checkpoints.toReversed().slice(0, showsAll ? undefined : SHOWN_AT_FIRST);

  return (
    <Section title="Checkpoints">
      <Alert message={problem?.message} />
      <ul className="space-y-1">
        {shown.map(({ number, why, commit, ref, at, uncommitted, omitted }) => (
          <li key={number}>
            <div className="flex min-h-7 items-center gap-2">
              <span className="w-5 shrink-0 text-xs text-muted tabular-nums">{number}</span>
              <span title={ref} className="min-w-0 truncate">
                {OCCASIONS[why] ?? why}
              </span>
              <Commit sha={commit} />
              <span className="mr-auto shrink-0 text-xs text-muted">
                {uncommitted > 0 && `+ ${uncommitted} uncommitted`}
              </span>
              <Time at={at} />
              {!readOnly && (
                <Button look="quiet" aria-label={`Roll back to checkpoint ${number}`} onClick={() => setChosen(number)}>
                  Roll back
                </Button>
              )}
            </div>
            {why === 'reclaim' && uncommitted > 0 && <p className="ml-7 text-xs text-muted">Kept in {ref}</p>}
            {omitted.length > 0 && <p className="ml-7 text-xs text-muted">Left out: {omitted.join('; ')}</p>}
          </li>
        ))}
      </ul>
      {shown.length < checkpoints.length && <Button onClick={() => setShowsAll(true)}>Show earlier</Button>}
      {checkpoints[0] && checkpoints[0].number > 1 && <Removed cardId={cardId} />}
      {chosen !== undefined && <RollBack cardId={cardId} checkpoint={chosen} onClose={() => setChosen(undefined)} />}
    </Section>
  );
}

function Removed({ cardId }: { cardId: string }) {
  const removal = useRemoval(cardId, 'checkpoints');
  return removal && <p className="text-xs text-muted">{removal}</p>;
}

function RollBack({ cardId, checkpoint, onClose }: { cardId: string; checkpoint: number; onClose: () => void }) {
  const { busy, refusal, run } = useAction();
  const send = () => request(ROLL_BACK, { cardId, checkpoint }).then(refusalIn);
  return (
    <Dialog title={`Roll ${cardId} back to checkpoint ${checkpoint}?`} onClose={onClose}>
      <div className="space-y-3">
        <p>
          Its branch and files go back to how they were. How they are now is kept as a checkpoint, so you can undo this.
        </p>
        <Alert message={refusal} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button look="primary" disabled={busy} onClick={() => run(send, onClose)}>
            Roll back
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
