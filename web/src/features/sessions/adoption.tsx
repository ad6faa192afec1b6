import { useState } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { LinkButton } from '../../ui/link-button';
import { boardOf } from '../../ui/place';
import { Section } from '../../ui/section';
import { rightsOn, useViewer, type BoardSummary } from '../workspace/viewer';
import { AdoptDialog } from './adopt-dialog';
import type { Session } from './sessions.operations';

/** The card that was made from a session, or the way to make one. */
export function Adoption({ session, board }: { session: Session; board: BoardSummary | undefined }) {
  const { cardId, isMine, sharedWith } = session;
  const boards = useViewer().boards.filter((one) => !rightsOn(one).readOnly);
  const offered = boards.find(({ key }) => key === (sharedWith ?? board?.key)) ?? boards[0];
  const [isOpen, setOpen] = useState(false);
  const mayAdopt = isMine && !cardId && offered !== undefined;
  useCommands('Session', [mayAdopt && { label: 'Make a card from the session', key: 'c', run: () => setOpen(true) }]);

  if (!cardId && !isMine) return null;
  return (
    <Section title="Card">
      {cardId ? (
        <LinkButton to={{ board: boardOf(cardId), card: cardId }}>Open {cardId}</LinkButton>
      ) : (
        <p className="text-muted">
          {offered
            ? 'A card takes its first prompt and its branch’s commits. It starts in the first lane, and must meet every gate.'
            : 'Once you are a member of a board, you can make a card from it.'}
        </p>
      )}
      {mayAdopt && <Button onClick={() => setOpen(true)}>Make a card…</Button>}
      {offered && isOpen && (
        <AdoptDialog {...{ session, boards }} offered={offered.key} onClose={() => setOpen(false)} />
      )}
    </Section>
  );
}
