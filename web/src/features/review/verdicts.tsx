import { useState, type ReactNode } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { counted } from '../../ui/counted';
import { Dialog } from '../../ui/dialog';
import { Commit } from '../../ui/stamps';
import { ApproveButton } from '../card/approve-button';
import { LandDialog } from '../delivery/land-dialog';
import { Standing } from './overview';
import type { Card, ReviewState, Shown } from './review.operations';
import { SendBack } from './send-back';
import type { Boxes } from './use-boxes';

const THUMB = 'max-md:h-11! max-md:flex-1 max-md:text-sm';

interface Props {
  card: Card;
  shown: Shown;
  state: ReviewState;
  boxes: Boxes;
  /** Set once the branch has left the commit on the screen. */
  notice: ReactNode;
  unticked: number;
  canApprove: boolean;
  reload: () => void;
}

/** The two ways to end a review. On a phone they stand at the bottom of the screen. */
export function Verdicts({ card, shown, state, boxes, notice, unticked, canApprove, reload }: Props) {
  const [asked, setAsked] = useState<'approve' | 'land' | 'send'>();
  const close = () => setAsked(undefined);
  const drafts = state.remarks.filter(({ kind }) => kind === 'draft');
  const approval = card.gates.find(({ gate }) => gate === 'approval');
  const isApproved = approval?.state === 'met' && approval.commit === shown.commit;
  const mayApprove = canApprove && !isApproved && !card.provenCommit;
  const mayLand = card.goals.includes('land') && card.provenCommit === shown.commit;

  function askToSend() {
    // Drafts from another device go too, so they must be in the list.
    reload();
    setAsked('send');
  }
  useCommands('Review', [
    { label: 'Send back…', key: 'r', run: askToSend },
    mayApprove && { label: 'Approve…', key: 'a', run: () => setAsked('approve') },
    mayLand && { label: 'Land…', run: () => setAsked('land') },
  ]);

  const cautions = [
    unticked > 0 && `You have not ticked ${counted(unticked, 'file')}.`,
    drafts.length > 0 && `Approving does not send your ${counted(drafts.length, 'draft')}.`,
  ];
  return (
    <div className="flex gap-2 max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-10 max-md:h-15 max-md:border-t max-md:bg-page max-md:px-4 max-md:py-2">
      <Button title="Send back (r)" className={THUMB} onClick={askToSend}>
        Send back {drafts.length > 0 && <span className="rounded-full bg-ink px-1.5 text-page">{drafts.length}</span>}
      </Button>
      {mayApprove && (
        <Button
          look={approval?.waitsFor === 'approval' && !notice ? 'accent' : 'plain'}
          title="Approve (a)"
          className={THUMB}
          onClick={() => setAsked('approve')}
        >
          Approve
        </Button>
      )}
      {mayLand && (
        <Button look="primary" className={THUMB} onClick={() => setAsked('land')}>
          Land…
        </Button>
      )}
      {asked === 'land' && <LandDialog cardId={card.id} commit={shown.commit} onClose={close} />}
      {asked === 'send' && <SendBack {...{ card, shown, drafts, boxes, reload }} to={state.sendsTo} onClose={close} />}
      {asked === 'approve' && (
        <Dialog title={`Approve ${card.id}`} onClose={close}>
          {notice ? (
            <div className="space-y-3">
              <p>Only the newest commit can be approved, and you have not seen it.</p>
              <div className="-mx-4 -mb-4">{notice}</div>
            </div>
          ) : (
            <div className="space-y-3">
              <Standing card={card} />
              {shown.since && (
                <p role="note" className="font-medium">
                  The page shows only what changed since <Commit sha={shown.since} />. You approve the whole change.
                </p>
              )}
              <p className="text-muted">{['It holds for this commit only.', ...cautions].filter(Boolean).join(' ')}</p>
              <ApproveButton
                cardId={card.id}
                commit={shown.commit}
                look="accent"
                onDone={close}
                cancel={
                  <Button look="quiet" className="order-last sm:ml-auto" onClick={close}>
                    Cancel
                  </Button>
                }
              />
            </div>
          )}
        </Dialog>
      )}
    </div>
  );
}
