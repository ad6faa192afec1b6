import { useCallback, useEffect, useMemo, useState, type ReactNode } from 'react';
import { useCommands } from '../../ui/commands';
import { Dialog } from '../../ui/dialog';
import { adjustPlace, usePlace } from '../../ui/place';
import { Banner } from '../../ui/states';
import { asidesOf } from './asides';
import { DiffList, type Jump } from './diff-list';
import { FileTree } from './file-tree';
import { spotOf, type Line } from './lines';
import { Overview } from './overview';
import type { Card, Changes, ReviewState, Shown } from './review.operations';
import { RowView, type Desk } from './row-view';
import { rowsOf } from './rows';
import { Toolbar } from './toolbar';
import { useBoxes } from './use-boxes';
import { useLayout } from './use-layout';
import { usePatches } from './use-patches';
import { useReading } from './use-reading';
import { Verdicts } from './verdicts';

/** Safari refuses more than a hundred changes of the address in ten seconds. */
const ADDRESS_AFTER_MS = 200;

/** What is true of the card now, whichever commit is on the screen. */
export interface Occasion {
  card: Card;
  /** Set once the branch has left that commit. */
  notice: ReactNode;
  readOnly: boolean;
}

type Props = Occasion & { shown: Shown; changes: Changes; state: ReviewState; reload: () => void };

export function ReviewPage({ card, notice, readOnly, shown, changes, state, reload }: Props) {
  const { files } = changes;
  const { file: named } = usePlace();
  const [jump, setJump] = useState<Jump>({ path: named });
  /** The file at the top of the screen. Undefined while the overview is. */
  const [atTop, setAtTop] = useState(named);
  const [isListing, setListing] = useState(false);
  const layout = useLayout();
  const patches = usePatches(shown);
  const reading = useReading(shown, state.ticked);
  const boxes = useBoxes(shown);

  useEffect(() => {
    const timer = setTimeout(() => adjustPlace({ file: atTop }, 'replace'), ADDRESS_AFTER_MS);
    return () => clearTimeout(timer);
  }, [atTop]);

  const rows = useMemo(() => {
    const asides = asidesOf(state.remarks, boxes.boxes, shown.since === null ? undefined : files);
    return rowsOf({ files, asides, patches: patches.patches, isFolded: reading.isFolded, isSplit: layout.isSplit });
  }, [files, shown.since, state.remarks, boxes.boxes, patches.patches, reading.isFolded, layout.isSplit]);

  const at = Math.max(
    files.findIndex(({ path }) => path === atTop),
    0,
  );
  const current = files[at]?.path;
  function show(path: string | undefined) {
    if (path === undefined) return;
    setJump({ path });
    setAtTop(path);
  }
  /** A file that folds under the reader would leave them somewhere in the next one. */
  const keepPlace = (path: string) => show(path === atTop ? path : undefined);
  function tickAndGoOn(path: string) {
    const ticked = !reading.isTicked(path);
    void reading.tick(path, ticked);
    show((ticked && files.slice(at + 1).find((file) => !reading.isTicked(file.path))?.path) || path);
  }
  function toggleFold(path: string) {
    reading.fold(path, !reading.isFolded(path));
    keepPlace(path);
  }
  useCommands('Review', [
    { label: 'Next file', key: 'j', keyOnly: true, run: () => show(files[at + 1]?.path) },
    { label: 'Previous file', key: 'k', keyOnly: true, run: () => show(files[Math.max(at - 1, 0)]?.path) },
    current !== undefined && { label: 'Tick the file, and go on', key: 'v', run: () => tickAndGoOn(current) },
    current !== undefined && { label: 'Fold or unfold the file', key: 'o', run: () => toggleFold(current) },
  ]);

  const { open } = boxes;
  const onComment = useCallback((path: string, line: Line) => open({ path, ...spotOf(line) }), [open]);
  const desk: Desk = {
    ...{ cardId: card.id, patches, boxes, reload, toggleFold, isTicked: reading.isTicked },
    onComment: readOnly ? undefined : onComment,
    tick(path, ticked) {
      void reading.tick(path, ticked);
      keepPlace(path);
    },
    overview: <Overview card={card} shown={shown} changes={changes} isCurrent={!notice} />,
  };
  const tree = (
    <FileTree
      files={files}
      current={current}
      remarks={state.remarks}
      isTicked={reading.isTicked}
      onPick={(path) => {
        reading.fold(path, false);
        setListing(false);
        show(path);
      }}
    />
  );

  return (
    <>
      <Toolbar card={card} shown={shown} looks={state.looks} layout={layout} onList={() => setListing(true)}>
        {!readOnly && (
          <Verdicts
            {...{ card, shown, state, boxes, reload, notice }}
            unticked={changes.fileCount - files.filter(({ path }) => reading.isTicked(path)).length}
            canApprove={changes.fileCount > 0 || shown.since !== null}
          />
        )}
      </Toolbar>
      {notice}
      {reading.problem && <Banner>{reading.problem}</Banner>}
      <div className="flex min-h-0 flex-1 max-md:mb-15">
        {files.length > 0 && <div className="flex w-64 shrink-0 border-r max-md:hidden">{tree}</div>}
        <DiffList
          rows={rows}
          jump={jump}
          kept={boxes.focused && `box ${boxes.focused}`}
          onTop={setAtTop}
          onWant={patches.load}
          draw={(row) => <RowView row={row} desk={desk} />}
        />
      </div>
      {isListing && (
        <Dialog title="Files" onClose={() => setListing(false)}>
          <div className="-m-3 flex h-[55vh]">{tree}</div>
        </Dialog>
      )}
    </>
  );
}
