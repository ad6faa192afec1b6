import { ArrowLeft, Columns2, ListTree } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { Menu } from '../../ui/menu';
import { adjustPlace, goTo, PlaceLink } from '../../ui/place';
import { Commit } from '../../ui/stamps';
import type { Card, ReviewState, Shown } from './review.operations';
import type { Layout } from './use-layout';

const WHEN = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: 'numeric' });

interface Props {
  card: Card;
  shown: Shown;
  looks: ReviewState['looks'];
  layout: Layout;
  onList: () => void;
  children: ReactNode;
}

export function Toolbar({ card, shown: { commit: present, since }, looks, layout, onList, children }: Props) {
  const back = { board: card.boardId, card: card.id };
  const last = looks[0]?.commit;
  const compare = (from: string | undefined) => () => adjustPlace({ since: from, file: undefined });
  useCommands('Review', [
    since
      ? { label: 'Show all changes', key: 'd', run: compare(undefined) }
      : last !== undefined && { label: 'Show changes since I last looked', key: 'd', run: compare(last) },
    { label: 'Switch between unified and split', key: 's', run: layout.toggle },
    { label: 'Back to the card', key: 'u', run: () => goTo(back) },
  ]);

  const nameOf = (commit: string) => (commit === last ? 'Since I last looked' : `Since ${commit.slice(0, 7)}`);
  const choices = looks.map(({ commit, at }) => ({
    label: `${nameOf(commit)} · ${WHEN.format(new Date(at))}`,
    checked: commit === since,
    onSelect: compare(commit),
  }));
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-4 pl-2">
      <PlaceLink
        to={back}
        title="Back to the card (u)"
        className="flex h-7 shrink-0 items-center gap-1.5 rounded-md px-2 text-xs font-medium text-muted hover:bg-ink/6 hover:text-ink"
      >
        <ArrowLeft /> {card.id}
      </PlaceLink>
      <h1 title={card.title} className="min-w-0 truncate font-semibold">
        {card.title}
      </h1>
      <span className="flex flex-1 *:max-md:hidden">
        <Commit sha={present} />
      </span>
      {(since ?? last) && (
        <Menu items={[{ label: 'All changes', checked: !since, onSelect: compare(undefined) }, ...choices]}>
          {since ? nameOf(since) : 'All changes'}
        </Menu>
      )}
      <Button
        look="quiet"
        aria-pressed={layout.isSplit}
        title="Side by side (s)"
        className="aria-pressed:bg-ink/6 aria-pressed:text-ink max-md:hidden"
        onClick={layout.toggle}
      >
        <Columns2 /> Split
      </Button>
      <Button aria-label="Files" className="md:hidden" onClick={onList}>
        <ListTree />
      </Button>
      {children}
    </div>
  );
}
