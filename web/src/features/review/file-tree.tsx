import { useVirtualizer } from '@tanstack/react-virtual';
import { Check, ChevronRight, File, FileInput, FileMinus, FilePlus } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react';
import { RemarkCount } from './file-heading';
import type { ChangedFile, Remark } from './review.operations';
import { branchesOf } from './tree';
import { Spelled } from '../../ui/spelled';

const ROW_PX = 28;

const ICONS: Partial<Record<string, ReactNode>> = {
  added: <FilePlus role="img" aria-label="added" className="text-good" />,
  deleted: <FileMinus role="img" aria-label="deleted" className="text-bad" />,
  renamed: <FileInput role="img" aria-label="renamed" className="text-muted" />,
};

interface Props {
  files: ChangedFile[];
  remarks: Remark[];
  current: string | undefined;
  isTicked: (path: string) => boolean;
  onPick: (path: string) => void;
}

export function FileTree({ files, remarks, current, isTicked, onPick }: Props) {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const branches = useMemo(() => branchesOf(files, closed), [files, closed]);
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing that it returns is memoised here
  const list = useVirtualizer({
    count: branches.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    overscan: 4,
  });

  const follow = useEffectEvent((file: string | undefined) => {
    const index = branches.findIndex(({ path }) => path === file);
    if (index >= 0) list.scrollToIndex(index);
  });
  useEffect(() => follow(current), [current]);

  function toggle(folder: string) {
    const next = new Set(closed);
    if (!next.delete(folder)) next.add(folder);
    setClosed(next);
  }

  return (
    <nav aria-label="Files" className="flex min-w-0 flex-1 flex-col">
      <p className="px-4 pt-3 pb-1.5 text-xs text-muted tabular-nums">
        {files.filter(({ path }) => isTicked(path)).length} of {files.length} read
      </p>
      <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto px-2">
        <ul className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().flatMap(({ index, start }) => {
            const branch = branches[index];
            if (!branch) return [];
            const { path, name, depth, file } = branch;
            return (
              <li key={path} className="absolute inset-x-0" style={{ top: start }}>
                <button
                  type="button"
                  title={path}
                  aria-current={path === current ? 'true' : undefined}
                  aria-expanded={file ? undefined : !closed.has(path)}
                  className="flex h-7 w-full cursor-pointer items-center gap-1.5 rounded-md pr-2 text-left -outline-offset-2! hover:bg-ink/4 aria-[current]:bg-ink/6"
                  style={{ paddingLeft: 8 + Math.min(depth, 8) * 12 }}
                  onClick={() => (file ? onPick : toggle)(path)}
                >
                  {file ? (
                    (ICONS[file.status] ?? <File className="text-muted" />)
                  ) : (
                    <ChevronRight className={`text-muted ${closed.has(path) ? '' : 'rotate-90'}`} />
                  )}
                  <span className={`flex-1 truncate ${!file || isTicked(path) ? 'text-muted' : ''}`}>
                    <Spelled text={name} />
                  </span>
                  <RemarkCount count={remarks.filter((remark) => remark.path === path).length} />
                  {isTicked(path) && <Check role="img" aria-label="read" className="text-good" />}
                </button>
              </li>
            );
          })}
        </ul>
      </div>
    </nav>
  );
}
