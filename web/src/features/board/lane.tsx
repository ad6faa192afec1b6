import { useEffect, useRef, type ReactNode } from 'react';
import { Virtualizer, type CustomItemComponentProps } from 'virtua';
import type { Brief } from './board.operations';
import { takesDrops } from './drag';
import type { LaneCards } from './lane-cards';
import { MoreCards } from './more-cards';
import type { Welcome } from './welcome';

const USUAL_TILE_PX = 104;

const LIGHTS: Record<Welcome['kind'], { lane: string; sign?: string }> = {
  open: { lane: 'bg-good/8 outline-[1.5px] outline-good', sign: 'text-good' },
  checks: { lane: 'bg-good/8 outline-[1.5px] outline-good outline-dashed', sign: 'text-good' },
  reason: { lane: 'bg-sunken outline-1 outline-muted/70 outline-dashed', sign: 'text-muted' },
  unmet: { lane: 'bg-bad/5 outline-[1.5px] outline-bad/60 outline-dotted', sign: 'text-bad' },
  closed: { lane: 'bg-sunken opacity-35' },
};

interface Props {
  lane: LaneCards;
  /** Under a filter the count is not the one that the limit is about. */
  isNarrow: boolean;
  /** While a card of another lane is dragged. */
  welcome: Welcome | undefined;
  /** The card behind which the dragged one would land, or '' for the top. */
  dropsAfter: string | undefined;
  /** The open card and the one with the focus. They stay in the page wherever the lane is scrolled. */
  held: Brief[];
  tile: (card: Brief, index: number) => ReactNode;
  loadMore: (cursor: string) => Promise<string | undefined>;
}

export function Lane({ lane, isNarrow, welcome, dropsAfter, held, tile, loadMore }: Props) {
  const { id, name, count, wipLimit, cards, gap } = lane;
  const ref = useRef<HTMLElement>(null);
  useEffect(() => (ref.current ? takesDrops(ref.current, id) : undefined), [id]);

  const heldAt = held.map((card) => lane.indexOf(card));
  // A page would push a card that stands beyond the gap out of view.
  const more = gap && (
    <MoreCards key={gap.cursor} isEager={heldAt.every((at) => at < gap.index)} load={() => loadMore(gap.cursor)} />
  );
  const light = welcome && LIGHTS[welcome.kind];
  const limit = isNarrow ? null : wipLimit;
  return (
    <section
      ref={ref}
      aria-label={name}
      className={`flex min-w-46 flex-1 basis-0 snap-center flex-col rounded-lg transition-opacity max-sm:min-w-[82vw] ${light?.lane ?? 'bg-sunken'}`}
    >
      <div className="flex h-9 shrink-0 items-center gap-2 px-3">
        <h2 className="flex max-w-full shrink-0 items-baseline gap-1.5 font-medium">
          <span className="truncate">{name}</span>{' '}
          <span
            title={limit === null ? undefined : `WIP limit: ${limit}`}
            className={`shrink-0 text-xs tabular-nums ${count >= (limit ?? Infinity) ? '' : 'font-normal text-muted'}`}
          >
            {count.toLocaleString('en')}
            {limit !== null && ` / ${limit}`}
          </span>
        </h2>
        {light?.sign && (
          <p className={`ml-auto line-clamp-2 text-right text-[11px]/3.5 font-medium ${light.sign}`}>{welcome?.text}</p>
        )}
      </div>
      <div data-scrolls className="relative min-h-0 flex-1 overflow-y-auto overscroll-y-contain px-1.5 pt-1">
        {dropsAfter === '' && <DropLine className="inset-x-1.5 top-0" />}
        {gap?.index === 0 && more}
        <Virtualizer as="ul" item={Row} data={cards} itemSize={USUAL_TILE_PX} keepMounted={[0, ...heldAt]}>
          {(card, index) => (
            <div key={card.id} className="relative pb-1.5">
              {tile(card, index)}
              {dropsAfter === card.id && <DropLine className="inset-x-0 bottom-0.5" />}
              {gap?.index === index + 1 && more}
            </div>
          )}
        </Virtualizer>
      </div>
    </section>
  );
}

/** The library hides a row until it has measured it, and a hidden card cannot take the focus. */
function Row({ ref, style, children }: CustomItemComponentProps) {
  return (
    <li ref={ref} style={{ ...style, visibility: undefined }}>
      {children}
    </li>
  );
}

function DropLine({ className }: { className: string }) {
  return <div data-drop-line className={`absolute h-0.5 rounded-full bg-ink ${className}`} />;
}
