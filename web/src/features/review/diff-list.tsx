import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual';
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import type { Row } from './rows';

const LINE_PX = 20;
const HEADING_PX = 36;
const HEIGHTS: Partial<Record<Row['kind'], number>> = { heading: HEADING_PX, gap: 28, space: 16, remark: 80, box: 140 };

/** Patches are fetched for this many rows past the screen, of which a file that has not loaded takes three. */
const ROWS_AHEAD = 24;
const FILES_AT_ONCE = 12;

/** A new object for each jump, also to the same file. */
export interface Jump {
  path: string | undefined;
}

interface Props {
  rows: Row[];
  jump: Jump;
  /** The key of a row that stays drawn off the screen, because it has the focus. */
  kept: string | undefined;
  onTop: (path: string | undefined) => void;
  onWant: (paths: string[]) => unknown;
  draw: (row: Row) => ReactNode;
}

/** A file that has not loaded takes about the room that it will need, so that the scroll bar tells the truth. */
function heightOf(row: Row | undefined): number {
  if (row?.kind !== 'unloaded') return (row && HEIGHTS[row.kind]) ?? LINE_PX;
  return (Math.min(row.file.added + row.file.deleted, 2000) + 3) * LINE_PX;
}

export function DiffList({ rows, jump, kept, onTop, onWant, draw }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const headings = useMemo(() => {
    const found = new Map<string | undefined, number>();
    for (const [index, row] of rows.entries()) if (row.kind === 'heading') found.set(row.file.path, index);
    return found;
  }, [rows]);
  const keptAt = useMemo(() => (kept ? rows.findIndex(({ key }) => key === kept) : -1), [rows, kept]);

  // eslint-disable-next-line react-hooks/incompatible-library -- nothing that it returns is memoised here
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => heightOf(rows[index]),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), keptAt])].filter((at) => at >= 0).sort((a, b) => a - b),
      [keptAt],
    ),
    overscan: 8,
    // Only this mode holds the top row still when rows come or go above it. The threshold keeps it from sticking to the end.
    anchorTo: 'end',
    scrollEndThreshold: -1,
  });

  const items = list.getVirtualItems();
  const offset = list.scrollOffset ?? 0;
  const top = list.getVirtualItemForOffset(offset + 1)?.index ?? 0;
  const last = list.range?.endIndex ?? 0;
  const topPath = rows[top]?.file?.path;
  const headingAt = headings.get(topPath);
  const pinned = headingAt !== undefined && headingAt < top ? rows[headingAt] : undefined;

  // Patches that arrive during a jump change its row's index, so it is aimed again until it has landed.
  const landed = useRef<Jump>(null);
  useLayoutEffect(() => {
    const index = headings.get(jump.path);
    if (index === undefined || landed.current === jump) return undefined;
    let isAimed = true;
    list.scrollToIndex(index, {
      align: 'start',
      onSettled() {
        if (isAimed) landed.current = jump;
      },
    });
    return () => {
      isAimed = false;
    };
  }, [list, jump, headings]);
  useEffect(() => scroller.current?.focus({ preventScroll: true }), [jump]);
  useEffect(() => onTop(topPath), [onTop, topPath]);
  useEffect(() => {
    const near = rows.slice(top, last + ROWS_AHEAD).concat(rows.slice(Math.max(top - 6, 0), top));
    const wanted = near.flatMap((row) => (row.kind === 'unloaded' && row.file.kind !== 'binary' ? row.file.path : []));
    onWant(wanted.slice(0, FILES_AT_ONCE));
  }, [rows, top, last, onWant]);

  return (
    <div
      ref={scroller}
      role="region"
      aria-label="Diff"
      tabIndex={0}
      className="min-w-0 flex-1 scroll-pt-9 overflow-y-auto bg-raised outline-none [overflow-anchor:none]"
    >
      <div className="sticky top-0 z-10 h-0">{pinned && draw(pinned)}</div>
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ key, index, start }) => {
          const row = rows[index];
          return (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              className="absolute inset-x-0"
              style={{ top: start, minHeight: row?.kind === 'unloaded' ? heightOf(row) : undefined }}
            >
              {row && row !== pinned && draw(row)}
              {row === pinned && <div style={{ height: HEADING_PX }} />}
            </div>
          );
        })}
      </div>
      {/* So that the last file, too, can come to the top. */}
      {headings.size > 0 && <div style={{ height: `calc(100% - ${HEADING_PX}px)` }} />}
    </div>
  );
}
