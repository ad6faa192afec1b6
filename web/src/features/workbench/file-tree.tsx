import { FilePen, FilePlus, RefreshCw } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { adjustPlace, usePlace } from '../../ui/place';
import type { Drafts } from './drafts';
import { FileDialog, type Intent } from './file-dialog';
import { FolderPage, ROW } from './folder-list';

interface Props {
  cardId: string;
  revision: string;
  drafts: Drafts;
  refresh: () => void;
}

export function FileTree({ cardId, revision, drafts, refresh }: Props) {
  const chosen = usePlace().file;
  const [intent, ask] = useState<Intent>();
  const create = () => ask({ verb: 'create', path: chosen?.replace(/[^/]*$/, '') ?? '' });
  const close = () => ask(undefined);
  useCommands('Files', [
    { label: 'New file or folder…', key: 'n', run: create },
    { label: 'Read the files again', run: refresh },
  ]);

  return (
    <section aria-label="Files" className="flex min-h-0 flex-1 flex-col text-xs">
      <div className="flex h-9 shrink-0 items-center border-b pr-1.5 pl-3 pointer-coarse:h-11">
        <h2 className="mr-auto font-medium">Files</h2>
        <Button
          look="quiet"
          aria-label="New file or folder"
          title="New file or folder (N)"
          className="px-1.5!"
          onClick={create}
        >
          <FilePlus />
        </Button>
        <Button look="quiet" aria-label="Refresh" title="Refresh" className="px-1.5!" onClick={refresh}>
          <RefreshCw />
        </Button>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto p-1.5" onKeyDown={step}>
        <ul>
          <FolderPage tree={{ cardId, revision, chosen, ask }} path="" />
        </ul>
      </div>
      {drafts.all.size > 0 && (
        <ul aria-label="Unsaved files" className="max-h-32 shrink-0 overflow-y-auto border-t p-1.5">
          {[...drafts.all.keys()].map((file) => (
            <li key={file} className="flex">
              <button type="button" title={file} className={ROW} onClick={() => adjustPlace({ file })}>
                <FilePen className="text-accent" /> <span className="truncate">{file}</span>
                <span className="ml-auto shrink-0 text-muted">Unsaved</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {intent && (
        <FileDialog
          {...{ ...intent, cardId, drafts }}
          onClose={close}
          onDone={() => {
            close();
            refresh();
          }}
        />
      )}
    </section>
  );
}

/** Up and down go from row to row. Right opens a folder, and left closes it. */
function step(event: KeyboardEvent<HTMLElement>) {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('[data-row]')];
  const at = rows.findIndex((row) => row === event.target);
  if (at < 0 || !event.key.startsWith('Arrow')) return;
  event.preventDefault();
  if (event.key === 'ArrowDown') rows[at + 1]?.focus();
  else if (event.key === 'ArrowUp') rows[at - 1]?.focus();
  else if (rows[at]?.getAttribute('aria-expanded') === String(event.key === 'ArrowLeft')) rows[at].click();
}
