import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { memo, useCallback, useLayoutEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react';
import { Button } from '../../ui/button';
import { Alert, Loading } from '../../ui/states';
import { firstOf, lastOf } from './excerpt';
import { toRows, type Row } from './rows';
import { TranscriptReader } from './transcript-reader';
import { TranscriptRow } from './transcript-row';

const AT_END_PX = 24;
/** The next page is asked for when the reader is this near to the edge of those that are loaded. */
const NEAR_EDGE_PX = 600;
const BUTTON_PX = 48;

const guessHeight = (row?: Row) => (row && 'piece' in row ? 28 + row.piece.text.length / 4 : 30);

/** It fills its parent, which must be a flex column. Give it the run's id as its `key`. */
export const Transcript = memo(function Transcript({ runId, isLive }: { runId: string; isLive: boolean }) {
  const [reader] = useState(() => new TranscriptReader(runId));
  const reading = useSyncExternalStore(reader.subscribe, reader.read);
  const { excerpt, newest, isFollowing, isLoaded, problem } = reading;
  const rows = useMemo(() => toRows(excerpt), [excerpt]);
  const [hasEarlier, hasLater] = [firstOf(excerpt) > 1, lastOf(excerpt) < newest];

  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => guessHeight(rows[index]),
    anchorTo: 'end',
    overscan: 2,
    paddingStart: hasEarlier ? BUTTON_PX : 12,
    paddingEnd: isFollowing ? 12 : BUTTON_PX,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (isFollowing) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [isFollowing, height, rows, list.scrollRect?.height]);

  // The list remembers the height of every row that it has drawn, and a long run has no end of them.
  useLayoutEffect(() => {
    const keys = new Set<unknown>(rows.map(({ key }) => key));
    for (const key of list.itemSizeCache.keys()) if (!keys.has(key)) list.itemSizeCache.delete(key);
  }, [list, rows]);

  const wantsStart = useRef(false);
  function goToStart() {
    wantsStart.current = true;
    reader.load('start');
  }
  useLayoutEffect(() => {
    if (wantsStart.current && !hasEarlier) list.scrollToOffset(0);
    wantsStart.current = false;
  }, [list, hasEarlier]);

  // Rows that come, go and change size scroll the list too. So only a scroll after a key or a press ends the following.
  const isHandled = useRef(false);
  const noteHand = () => (isHandled.current = true);
  useLayoutEffect(() => {
    if (isFollowing) isHandled.current = false;
  }, [isFollowing]);

  const lastTop = useRef(0);
  function onScroll({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    const [isUpward, below] = [scrollTop < lastTop.current, scrollHeight - scrollTop - clientHeight];
    lastTop.current = scrollTop;
    if (isFollowing && !(isHandled.current && isUpward && below > AT_END_PX)) return;
    if (isUpward && hasEarlier && scrollTop < NEAR_EDGE_PX) reader.load('earlier');
    else if (!isUpward && hasLater && below < NEAR_EDGE_PX) reader.load('later');
    // The first pixels of a scroll upward are still at the end, and must not start the following again.
    else reader.follow(!isUpward && below <= AT_END_PX && !hasLater);
  }

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        role="log"
        aria-label="Transcript"
        // A screen reader would read out every row that scrolls into the list.
        aria-live="off"
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto px-5 -outline-offset-2! contain-strict [overflow-anchor:none]"
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
        onPointerDown={noteHand}
        onKeyDown={noteHand}
        onWheel={({ deltaY, currentTarget }) => {
          if (deltaY >= 0) return;
          // At the very top the wheel moves nothing, so no scroll event would ask.
          if (currentTarget.scrollTop > 0) reader.follow(false);
          else if (hasEarlier) reader.load('earlier');
        }}
      >
        <div className="relative mx-auto max-w-3xl" style={{ height }}>
          {hasEarlier && (
            <Button className="mt-3" onClick={() => reader.load('earlier')}>
              Show earlier
            </Button>
          )}
          {list.getVirtualItems().map(({ key, index, start }) => (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              className="absolute inset-x-0 py-1"
              style={{ top: start }}
            >
              {rows[index] && <TranscriptRow row={rows[index]} isLive={isLive} />}
            </div>
          ))}
          {hasLater && !isFollowing && (
            <Button className="absolute bottom-3" onClick={() => reader.load('later')}>
              Show later
            </Button>
          )}
        </div>
        {isLoaded && rows.length === 0 && (
          <p className="text-center text-muted">
            {isLive ? 'Nothing has been said yet.' : 'This run left no transcript.'}
          </p>
        )}
        {!isLoaded && !problem && <Loading what="the transcript" />}
      </div>
      {!isFollowing && (
        <div className="absolute right-5 bottom-3 flex gap-2 *:shadow-md">
          {hasEarlier && (
            <Button onClick={goToStart}>
              <ArrowUp /> Go to the start
            </Button>
          )}
          <Button onClick={() => reader.load('end')}>
            <ArrowDown /> Go to the end
          </Button>
        </div>
      )}
      {problem && (
        <div className="flex items-center justify-between gap-2 border-t px-5 py-2">
          <Alert message={problem} />
          <Button onClick={() => reader.retry()}>Try again</Button>
        </div>
      )}
    </div>
  );
});
