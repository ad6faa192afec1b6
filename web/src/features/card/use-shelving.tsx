import { Archive, ArchiveRestore, Ellipsis, Pause, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { Alert } from '../../ui/states';
import type { Card } from './card.operations';
import { ARCHIVE_CARD, PAUSE_CARD, RESTORE_CARD, RESUME_CARD } from './edit.operations';

/** Pausing and archiving: a menu for the panel's bar, and a notice for its body while either holds. */
export function useShelving(card: Card | undefined, readOnly: boolean, reload: () => void) {
  const { busy, refusal, run } = useAction();
  const step = (label: string, icon: ReactNode, operation: typeof PAUSE_CARD) => ({
    label,
    icon,
    onSelect: () => {
      if (card) run(() => request(operation, { cardId: card.id }).then(refusalIn), reload);
    },
  });
  const pausing = card?.paused ? step('Resume', <Play />, RESUME_CARD) : step('Pause', <Pause />, PAUSE_CARD);
  const archiving = card?.archived
    ? step('Restore', <ArchiveRestore />, RESTORE_CARD)
    : step('Archive', <Archive />, ARCHIVE_CARD);
  const items = !card || readOnly ? [] : card.archived ? [archiving] : [pausing, archiving];
  useCommands(
    'Card',
    items.map(({ label, onSelect }) => ({ label: `${label} the card`, run: onSelect })),
  );

  const [undo] = items;
  return {
    menu: undo && (
      <Menu items={items} look="quiet" chevron={false} aria-label="More actions" className="px-1.5!">
        <Ellipsis />
      </Menu>
    ),
    notice: (
      <>
        {(card?.archived === true || card?.paused) && (
          <div
            role="status"
            className="flex min-h-10 items-center gap-2 rounded-lg border bg-sunken py-1.5 pr-1.5 pl-3"
          >
            {card.archived ? <Archive /> : <Pause />}
            <p className="flex-1">
              {card.archived ? 'Archived. It is off the board.' : 'Paused. No run starts on it.'}
            </p>
            {undo && (
              <Button disabled={busy} onClick={undo.onSelect}>
                {undo.label}
              </Button>
            )}
          </div>
        )}
        <Alert message={refusal} />
      </>
    ),
  };
}
