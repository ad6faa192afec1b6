import { Command, defaultFilter } from 'cmdk';
import { Search } from 'lucide-react';
import { useRef, useState } from 'react';
import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { offeredCommands } from '../../ui/commands';
import { OpenDialog } from '../../ui/dialog.open';
import { OPTION_CLASS } from '../../ui/picker';
import { goTo } from '../../ui/place';
import { Key } from '../../ui/stamps';
import { useViewer, type BoardSummary } from '../workspace/viewer';
import { destinations } from './destinations';
import { byGroup, keyName } from './listing';

const FIND_CARDS = graphql(`
  query FindCards($key: String!, $query: String!) {
    cards(boardId: $key, query: $query, first: 8) {
      cards {
        id
        title
      }
    }
  }
`);

const GROUP =
  '**:[[cmdk-group-heading]]:px-2.5 **:[[cmdk-group-heading]]:pt-2 **:[[cmdk-group-heading]]:pb-1 **:[[cmdk-group-heading]]:text-xs **:[[cmdk-group-heading]]:text-muted';

/** Below this, the letters of a search lie so far apart in a label that the match is chance. */
const WEAKEST_MATCH = 0.1;

export function Palette({ board, onClose }: { board: BoardSummary | undefined; onClose: () => void }) {
  const viewer = useViewer();
  const [commands] = useState(() => [
    ...offeredCommands().filter(({ keyOnly }) => !keyOnly),
    ...destinations(viewer, board),
  ]);
  const [text, setText] = useState('');
  const [isComposing, setComposing] = useState(false);
  const [query, setQuery] = useState('');
  if (!isComposing && query !== text.trim()) setQuery(text.trim());

  const matches = commands
    .map((command) => ({ ...command, score: query ? defaultFilter(command.label, query) : 1 }))
    .filter(({ score }) => score >= WEAKEST_MATCH)
    .sort((a, b) => b.score - a.score);
  // The dialog hands the focus back as it closes, and a command may want to take it from there.
  const chosen = useRef<() => void>(undefined);
  const choose = (run: () => void) => {
    chosen.current = run;
    onClose();
  };
  // A card's id says which board to search.
  const key = viewer.boards.find((one) => query.toUpperCase().startsWith(`${one.key}-`))?.key ?? board?.key;

  return (
    <OpenDialog title="Search or run a command" bare onClose={onClose} onClosed={() => chosen.current?.()}>
      <Command label="Search or run a command" shouldFilter={false} loop vimBindings={false}>
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-muted" />
          <Command.Input
            value={text}
            maxLength={200}
            onValueChange={setText}
            onCompositionStart={() => setComposing(true)}
            onCompositionEnd={() => setComposing(false)}
            placeholder="Search cards, or type a command"
            className="h-11 flex-1 bg-transparent outline-none placeholder:text-muted pointer-coarse:text-base"
          />
        </div>
        <Command.List className={`max-h-80 scroll-py-1.5 overflow-y-auto p-1.5 ${GROUP}`}>
          <Command.Empty className="p-4 text-center text-muted">No command or card matches.</Command.Empty>
          {byGroup(matches).map(([group, members]) => (
            <Command.Group key={group} heading={group}>
              {members.map(({ label, key: shortcut, run }) => (
                <Command.Item
                  key={label}
                  value={`${group} ${label}`}
                  onSelect={() => choose(run)}
                  className={OPTION_CLASS}
                >
                  <span className="flex-1 truncate">{label}</span> {shortcut && <Key>{keyName(shortcut)}</Key>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
          {key && query && <FoundCards key={`${key} ${query}`} boardKey={key} query={query} choose={choose} />}
        </Command.List>
      </Command>
    </OpenDialog>
  );
}

function FoundCards({
  boardKey,
  query,
  choose,
}: {
  boardKey: string;
  query: string;
  choose: (run: () => void) => void;
}) {
  const { data, problem } = useQuery(FIND_CARDS, { key: boardKey, query });
  if (problem) return <p className="px-2.5 py-1.5 text-xs text-bad">{problem.message}</p>;
  if (!data?.cards.cards.length) return null;
  return (
    <Command.Group heading={`Cards in ${boardKey}`}>
      {data.cards.cards.map(({ id, title }) => (
        <Command.Item
          key={id}
          value={id}
          onSelect={() => choose(() => goTo({ board: boardKey, card: id }))}
          className={OPTION_CLASS}
        >
          <span className="shrink-0 text-xs text-muted tabular-nums">{id}</span>{' '}
          <span className="truncate">{title}</span>
        </Command.Item>
      ))}
    </Command.Group>
  );
}
