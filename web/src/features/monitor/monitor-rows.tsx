import { useState, type ReactNode } from 'react';
import { boardOf, PlaceLink } from '../../ui/place';
import { Spelled } from '../../ui/spelled';
import { Tag } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { StartAnyway } from '../card/attention';
import type { Monitor } from './monitor.operations';

type Live = Monitor['live'][number];

const SHOWN_AT_FIRST = 6;

export function LiveRow({ card, holder, agent, waitsForPerson, trouble, uncommitted, committed, planned }: Live) {
  const isClean = uncommitted.count + committed.count === 0;
  const facts = [
    `${holder}, ${agent ? `played by ${agent}` : 'by a claim'}, in ${card.lane}`,
    waitsForPerson && 'waits for a person',
    isClean && !trouble && 'no changes yet',
  ];
  return (
    <Entry name={card.id} heading={<CardLink {...card} />} detail={facts.filter(Boolean).join(' · ')}>
      <Alert message={trouble ? `Its files cannot be read: ${trouble}` : undefined} />
      <Paths label="Uncommitted" {...uncommitted} />
      <Paths label="Committed" {...committed} />
      <Paths label="Planned" isQuiet {...planned} />
    </Entry>
  );
}

export function OverlapRow({ card, other, isOtherLive, changed, planned }: Monitor['overlaps'][number]) {
  const heading = (
    <>
      <CardLink {...card} /> <CardLink {...other} />
    </>
  );
  const detail = isOtherLive ? 'Both are at work.' : `${other.id} is in ${other.lane}, and has not landed.`;
  return (
    <Entry name={`${card.id} and ${other.id}`} heading={heading} detail={detail}>
      <Paths label="Both changed" {...changed} />
      <Paths label="May meet in" isQuiet {...planned} />
    </Entry>
  );
}

export function DelayedRow({ card, behind, readOnly }: Monitor['delayed'][number] & { readOnly: boolean }) {
  return (
    <Entry
      name={card.id}
      heading={<CardLink {...card} />}
      detail={`Starts when the run of ${behind.cardId} ends.`}
      action={!readOnly && <StartAnyway cardId={card.id} />}
    >
      <Paths label="Waits for" isQuiet paths={behind.paths} count={behind.paths.length} />
    </Entry>
  );
}

interface EntryProps {
  name: string;
  heading: ReactNode;
  detail: string;
  action?: ReactNode;
  children: ReactNode;
}

function Entry({ name, heading, detail, action, children }: EntryProps) {
  return (
    <li aria-label={name} className="flex flex-wrap items-start gap-x-3 gap-y-2 px-3.5 py-3">
      <div className="min-w-0 flex-1 basis-48 space-y-1.5">
        <div>
          {heading}
          <p className="text-xs/5 text-muted">{detail}</p>
        </div>
        {children}
      </div>
      {action}
    </li>
  );
}

function CardLink({ id, title, repository }: Live['card']) {
  return (
    <PlaceLink
      to={{ board: boardOf(id), card: id }}
      title={title}
      className="flex min-h-6 w-fit max-w-full items-center gap-2 hover:underline"
    >
      <span className="shrink-0 text-xs text-muted tabular-nums">{id}</span>{' '}
      <span className="truncate font-medium">{title}</span> {repository && <Tag>{repository}</Tag>}
    </PlaceLink>
  );
}

function Paths({ label, paths, count, isQuiet }: Live['planned'] & { label: string; isQuiet?: boolean }) {
  const [isOpen, setOpen] = useState(false);
  if (count === 0) return null;
  const shown = isOpen ? paths : paths.slice(0, SHOWN_AT_FIRST);
  const more = `and ${count - shown.length} more`;
  return (
    <div role="group" aria-label={label} className="flex gap-3 text-xs/5">
      <span className="w-21 shrink-0 text-muted">{label}</span>
      <div className={`flex min-w-0 flex-col items-start wrap-anywhere ${isQuiet ? 'text-muted' : ''}`}>
        {shown.map((path) => (
          <code key={path}>
            <Spelled text={path} />
          </code>
        ))}
        {shown.length < paths.length ? (
          <button type="button" className="cursor-pointer text-muted underline" onClick={() => setOpen(true)}>
            {more}
          </button>
        ) : (
          count > shown.length && <span className="text-muted">{more}</span>
        )}
      </div>
    </div>
  );
}
