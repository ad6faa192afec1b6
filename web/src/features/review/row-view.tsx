import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Spinner } from '../../ui/spinner';
import { SplitLine, UnifiedLine } from './code-line';
import { CommentBox } from './comment-box';
import { FileHeading } from './file-heading';
import { GapRow } from './gap-row';
import type { Line } from './lines';
import { RemarkCard } from './remark-card';
import type { ChangedFile } from './review.operations';
import type { Row } from './rows';
import type { Boxes } from './use-boxes';
import type { Patches } from './use-patches';

/** What rows draw on, and what they can do. */
export interface Desk {
  cardId: string;
  overview: ReactNode;
  patches: Patches;
  boxes: Boxes;
  isTicked: (path: string) => boolean;
  tick: (path: string, ticked: boolean) => void;
  toggleFold: (path: string) => void;
  onComment?: (path: string, line: Line) => void;
  reload: () => void;
}

const NOTICE = 'flex flex-wrap items-center gap-2 px-4 py-3 text-muted';

export function RowView({ row, desk }: { row: Row; desk: Desk }): ReactNode {
  switch (row.kind) {
    case 'overview':
      return desk.overview;
    case 'heading':
      return (
        <FileHeading
          file={row.file}
          remarks={row.remarks}
          isFolded={row.isFolded}
          isTicked={desk.isTicked(row.file.path)}
          onTick={(ticked) => desk.tick(row.file.path, ticked)}
          onFold={() => desk.toggleFold(row.file.path)}
        />
      );
    case 'line':
      return <UnifiedLine path={row.file.path} line={row.line} onComment={desk.onComment} />;
    case 'pair':
      return <SplitLine path={row.file.path} pair={row.pair} onComment={desk.onComment} />;
    case 'gap':
      return <GapRow gap={row.gap} expand={(part) => desk.patches.expand(row.file.path, part)} />;
    case 'remark':
    case 'box':
      return (
        <div className={`px-4 py-1.5 ${row.isOnLine ? 'md:pl-27' : ''}`}>
          {row.kind === 'box' ? (
            <CommentBox box={row.box} saved={row.remark?.text} isOnLine={row.isOnLine} {...desk} />
          ) : (
            <RemarkCard remark={row.remark} isOnLine={row.isOnLine} {...desk} />
          )}
        </div>
      );
    case 'reason':
      return (
        <p className="border-b px-4 py-1.5 text-xs">
          <span className="font-medium">Outside the plan.</span>{' '}
          <span className="text-muted">
            {row.file.reason ? `The report says: ${row.file.reason}` : 'The report gives no reason.'}
          </span>
        </p>
      );
    case 'unloaded':
      return <Unloaded file={row.file} patches={desk.patches} />;
    case 'notice':
      return <p className={NOTICE}>{row.text}</p>;
    case 'space':
      return <div className="h-4" />;
  }
}

function Unloaded({ file: { path, kind }, patches: { problem, load } }: { file: ChangedFile; patches: Patches }) {
  if (!problem && kind !== 'binary') {
    return (
      <p className={NOTICE}>
        <Spinner /> Loading…
      </p>
    );
  }
  // One NUL makes git call a script binary, so the reader can always look.
  return (
    <p className={NOTICE}>
      {problem ?? 'A binary file.'}
      <Button onClick={() => void load([path])}>{problem ? 'Try again' : 'Show it as text'}</Button>
    </p>
  );
}
