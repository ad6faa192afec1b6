import { ChevronDown, ChevronRight, Ellipsis, File, FileQuestion, FileSymlink } from 'lucide-react';
import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Menu } from '../../ui/menu';
import { adjustPlace } from '../../ui/place';
import { Alert, Loading } from '../../ui/states';
import { isWithin } from './drafts';
import type { Intent } from './file-dialog';
import { FOLDER } from './workbench.operations';

export interface Tree {
  cardId: string;
  revision: string;
  /** The path of the file that is in the editor. */
  chosen: string | undefined;
  ask: (intent: Intent) => void;
}

export const ROW =
  'flex h-6 min-w-0 flex-1 cursor-pointer items-center gap-1.5 rounded px-1.5 text-left -outline-offset-2! hover:bg-ink/6 aria-[current=true]:bg-ink/10 pointer-coarse:h-9';

/** One page of a folder's entries, which holds the next once that is asked for. */
export function FolderPage({ tree, path, skip = 0 }: { tree: Tree; path: string; skip?: number }) {
  const { data, problem } = useQuery(FOLDER, { cardId: tree.cardId, path, skip }, tree.revision);
  const [goesOn, setGoesOn] = useState(false);
  const trouble = problem && (
    <li className="p-1.5">
      <Alert message={problem.message} />
    </li>
  );
  if (!data) {
    return (
      trouble ?? (
        <li className="px-1.5">
          <Loading what="the files" />
        </li>
      )
    );
  }

  const { entries, total } = data.folder;
  const shown = skip + entries.length;
  return (
    <>
      {path === '' && trouble}
      {total === 0 && <li className="px-1.5 py-1 text-muted">Empty</li>}
      {entries.map(({ name, kind }) => (
        <Entry key={name} {...{ tree, name, kind }} path={path === '' ? name : `${path}/${name}`} />
      ))}
      {shown < total &&
        (goesOn ? (
          <FolderPage tree={tree} path={path} skip={shown} />
        ) : (
          <li>
            <Button look="quiet" onClick={() => setGoesOn(true)}>
              Show more ({(total - shown).toLocaleString('en')} left)
            </Button>
          </li>
        ))}
    </>
  );
}

function Entry({ tree, path, name, kind }: { tree: Tree; path: string; name: string; kind: string }) {
  const { chosen, ask } = tree;
  const isFolder = kind === 'folder';
  const holdsChosen = chosen !== undefined && isWithin(chosen, path);
  const [isOpen, setOpen] = useState(holdsChosen);
  const [lastChosen, setLastChosen] = useState(chosen);
  if (chosen !== lastChosen) {
    setLastChosen(chosen);
    if (holdsChosen) setOpen(true);
  }

  const Icon = { folder: isOpen ? ChevronDown : ChevronRight, file: File, link: FileSymlink }[kind] ?? FileQuestion;
  const items = [
    ...(isFolder ? [{ label: 'New file or folder…', onSelect: () => ask({ verb: 'create', path: `${path}/` }) }] : []),
    { label: 'Rename…', onSelect: () => ask({ verb: 'rename', path }) },
    { label: 'Delete…', onSelect: () => ask({ verb: 'delete', path }) },
  ];
  return (
    <li>
      <div className="group flex items-center">
        <button
          type="button"
          data-row
          title={name}
          className={ROW}
          aria-expanded={isFolder ? isOpen : undefined}
          aria-current={chosen === path}
          onClick={() => (isFolder ? setOpen(!isOpen) : adjustPlace({ file: path }))}
        >
          <Icon className="text-muted" /> <span className="truncate">{name}</span>
        </button>
        <Menu
          items={items}
          look="quiet"
          chevron={false}
          aria-label={`Change ${path}`}
          className="h-6! px-1! opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100 pointer-coarse:h-9! pointer-coarse:opacity-100"
        >
          <Ellipsis />
        </Menu>
      </div>
      {isFolder && isOpen && (
        <ul className="ml-3 border-l pl-0.5">
          <FolderPage tree={tree} path={path} />
        </ul>
      )}
    </li>
  );
}
