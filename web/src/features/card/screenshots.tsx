import { ChevronLeft, ChevronRight, Clock } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { withCookie } from '../../graphql/cookie-path';
import { Button, buttonClass } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Fold } from '../../ui/fold';
import { isRecord } from '../../ui/outline';
import { Section } from '../../ui/section';
import { Commit } from '../../ui/stamps';
import { useRemoval } from '../retention/use-removal';
import type { Evidence } from './card.operations';
import { Doubt } from './doubt';
import { textOf } from './fields';

export const addressOfArtifact = (id: unknown) => withCookie(`/api/artifacts/${encodeURIComponent(textOf(id))}`);

export const isScreenshot = ({ kind, detail }: Evidence) =>
  kind === 'artifact' && isRecord(detail) && detail.kind === 'screenshot';

type Shot = ReturnType<typeof shotOf>;

function shotOf(record: Evidence) {
  const { id, name, shown } = isRecord(record.detail) ? record.detail : {};
  const { caption = name, page = '', problems } = isRecord(shown) ? shown : {};
  return {
    record,
    address: addressOfArtifact(id),
    caption: textOf(caption),
    page: textOf(page),
    problems: Array.isArray(problems) ? problems.map(textOf) : [],
  };
}

export const Screenshots = ({ cardId, evidence }: { cardId: string; evidence: Evidence[] }) =>
  evidence.some(({ kind }) => kind === 'artifact') && <Gallery cardId={cardId} evidence={evidence} />;

/** Those of earlier commits are folded away, once the present one has its own. */
function Gallery({ cardId, evidence }: { cardId: string; evidence: Evidence[] }) {
  const removal = useRemoval(cardId, 'artifacts');
  const [enlarged, setEnlarged] = useState<string>();
  const all = evidence.filter(isScreenshot).map(shotOf);
  if (removal) {
    return (
      <Section title="Artifacts">
        <p className="text-muted">{removal}</p>
      </Section>
    );
  }
  if (all.length === 0) return null;
  const [current, stale] = [all.filter(({ record }) => !record.stale), all.filter(({ record }) => record.stale)];

  const grid = (shots: Shot[]) => (
    <ul className="grid grid-cols-2 gap-3">
      {shots.map((shot) => (
        <Thumbnail key={shot.address} shot={shot} onOpen={() => setEnlarged(shot.address)} />
      ))}
    </ul>
  );
  return (
    <Section title="Screenshots">
      {grid(current.length > 0 ? current : stale)}
      {current.length > 0 && stale.length > 0 && (
        <Fold summary={<span className="text-xs/5 text-muted">{stale.length} of earlier commits</span>}>
          {grid(stale)}
        </Fold>
      )}
      {enlarged && <Enlarged shots={[...current, ...stale]} address={enlarged} onShow={setEnlarged} />}
    </Section>
  );
}

function Thumbnail({ shot: { record, address, caption, page, problems }, onOpen }: { shot: Shot; onOpen: () => void }) {
  return (
    <li className="min-w-0 space-y-1">
      <button
        type="button"
        onClick={onOpen}
        className="group block w-full cursor-zoom-in space-y-1 rounded-md text-left"
      >
        <img
          src={address}
          alt=""
          loading="lazy"
          className={`aspect-16/10 w-full rounded-md border bg-sunken object-contain group-hover:border-edge ${record.stale ? 'opacity-50' : ''}`}
        />
        <span className="line-clamp-2 text-xs wrap-anywhere">{caption}</span>
      </button>
      <p className="flex items-center gap-1.5 text-xs text-muted">
        <Commit sha={record.commit} />
        {record.stale && (
          <strong className="flex items-center gap-1 font-medium text-ink">
            <Clock /> Stale
          </strong>
        )}
        <span className="truncate">{page}</span>
      </p>
      {problems.length > 0 && <p className="text-xs text-muted">The page had errors</p>}
    </li>
  );
}

function Enlarged({ shots, address, onShow }: { shots: Shot[]; address: string; onShow: (address?: string) => void }) {
  const place = shots.findIndex((shot) => shot.address === address);
  const shot = shots[place];
  if (!shot) return null;
  const { record, caption, page, problems } = shot;
  const step = (by: number) => onShow(shots.at((place + by) % shots.length)?.address);
  function onKeyDown({ key }: KeyboardEvent) {
    if (key === 'ArrowLeft' || key === 'ArrowRight') step(key === 'ArrowLeft' ? -1 : 1);
  }
  return (
    <Dialog title={caption} wide onClose={() => onShow()}>
      <div className="space-y-2" onKeyDown={onKeyDown}>
        <div className="flex flex-wrap items-center gap-2 text-xs text-muted">
          <Commit sha={record.commit} />
          <span className="min-w-0 flex-1 truncate max-sm:basis-3/4">
            {[page, record.by].filter(Boolean).join(' · ')}
          </span>
          <Button aria-label="Previous" onClick={() => step(-1)}>
            <ChevronLeft />
          </Button>
          <span className="tabular-nums">
            {place + 1} of {shots.length}
          </span>
          <Button aria-label="Next" onClick={() => step(1)}>
            <ChevronRight />
          </Button>
          <a href={address} target="_blank" rel="noreferrer" className={buttonClass('quiet')}>
            Full size
          </a>
          <Button look="quiet" onClick={() => onShow()}>
            Close
          </Button>
        </div>
        <Doubt record={record} />
        <img src={address} alt={caption} className="mx-auto max-h-[68vh] rounded-md border" />
        {problems.length > 0 && (
          <ul
            aria-label="Errors of the page"
            className="rounded-md border bg-sunken p-2 font-mono text-xs wrap-anywhere"
          >
            {problems.map((problem, index) => (
              <li key={index}>{problem}</li>
            ))}
          </ul>
        )}
      </div>
    </Dialog>
  );
}
