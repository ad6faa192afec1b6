import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button, THUMB_SIZED } from '../../ui/button';
import { OpenDialog } from '../../ui/dialog.open';
import { useAction } from '../../ui/form';
import { Commit } from '../../ui/stamps';
import { Alert, Loading } from '../../ui/states';
import { CARD_TO_LAND, LAND_CARD } from './delivery.operations';
import { Consequence, useTerms } from './terms';

interface Props {
  cardId: string;
  /** The one on the screen behind, if that shows one. */
  commit?: string | null;
  onClose: () => void;
}

/** For a key, or a button with no room to say what it does. */
export function LandDialog({ cardId, commit: seen, onClose }: Props) {
  const { data, problem } = useQuery(CARD_TO_LAND, { cardId });
  const terms = useTerms(cardId);
  const { busy, refusal, run } = useAction();
  // It stays the first that was shown. The server refuses if the card has been proven on another since.
  const [commit, setCommit] = useState(seen);
  if (!commit && data?.card.provenCommit) setCommit(data.card.provenCommit);
  const isKnown = data && terms && commit;

  return (
    <OpenDialog title={`Land ${cardId}?`} onClose={onClose}>
      <div className="space-y-3">
        {isKnown && (
          <>
            <p>
              {data.card.title} <Commit sha={commit} />
            </p>
            <p className="text-muted">
              <Consequence terms={terms} />
            </p>
          </>
        )}
        {data && !commit && <p>{cardId} has no proven commit any more.</p>}
        {!(data && terms) && !problem && <Loading what="the card" />}
        <Alert message={refusal ?? problem?.message} />
        <div className="flex justify-end gap-2 max-sm:flex-col-reverse">
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          {isKnown && (
            <Button
              look="primary"
              className={THUMB_SIZED}
              aria-busy={busy}
              onClick={() => run(() => request(LAND_CARD, { cardId, commit }).then(refusalIn), onClose)}
            >
              <span className="max-w-60 truncate">Land on {terms.base}</span>
            </Button>
          )}
        </div>
      </div>
    </OpenDialog>
  );
}
