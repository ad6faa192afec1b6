import type { ReactNode } from 'react';
import { counted } from '../../ui/counted';
import { Fold } from '../../ui/fold';
import { isBlank, isRecord } from '../../ui/outline';
import { Section } from '../../ui/section';
import { Sentence } from '../../ui/sentence';
import { Commit, Time } from '../../ui/stamps';
import { BLAMELESS, StateIcon } from '../../ui/state-icon';
import type { Card, Evidence } from './card.operations';
import { Checks } from './checks';
import { listIn } from './criteria';
import { CriterionRuns } from './criterion-runs';
import { Doubt } from './doubt';
import { Fields, REVIEW, textOf } from './fields';
import { addressOfArtifact, isScreenshot } from './screenshots';
import { WaiveButton } from './waivers';

interface Props {
  card: Card;
  evidence: Evidence[];
  isAdmin: boolean;
}

/** The newest record of each kind, and every log that still holds. The merge queue's checks hide none of the card's own. */
export function Proof({ card: { id, waivers }, evidence, isAdmin }: Props) {
  const newestFirst = evidence.filter((record) => !isScreenshot(record)).reverse();
  const isNewest = (record: Evidence, among: Evidence[]) => record === among.find(({ kind }) => kind === record.kind);
  const ofTheCard = newestFirst.filter(({ forLanding }) => !forLanding);
  const isCurrent = (record: Evidence) =>
    (record.kind === 'artifact' && !record.stale) || isNewest(record, newestFirst) || isNewest(record, ofTheCard);
  const [current, earlier] = [newestFirst.filter(isCurrent), newestFirst.filter((record) => !isCurrent(record))];

  const waive = (metric: string) =>
    isAdmin &&
    !waivers.some(({ kind, name }) => kind === 'metric' && name === metric) && (
      <WaiveButton cardId={id} name={metric} isMetric />
    );
  const list = (records: Evidence[], control?: typeof waive) => (
    <ul className="space-y-2.5">
      {records.map((record) => (
        <Attempt key={`${record.kind} ${record.at}`} record={record}>
          <Detail record={record} control={control} />
        </Attempt>
      ))}
    </ul>
  );
  return (
    <Section title="Evidence">
      {newestFirst.length === 0 ? (
        <p className="text-muted">None yet. Checks and reviews appear here, each with its commit.</p>
      ) : (
        list(current, waive)
      )}
      {earlier.length > 0 && (
        <Fold summary={<span className="text-xs/5 text-muted">{counted(earlier.length, 'earlier attempt')}</span>}>
          {list(earlier)}
        </Fold>
      )}
    </Section>
  );
}

function Attempt({ record, children }: { record: Evidence; children: ReactNode }) {
  const { kind, outcome, commit, by, at, stale, forLanding } = record;
  return (
    <li className="flex gap-2">
      <StateIcon state={stale ? 'stale' : outcome} />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <span className="shrink-0 font-medium">{kind}</span>{' '}
          <span className="shrink-0 text-xs text-muted">{BLAMELESS[outcome] ?? outcome}</span> <Commit sha={commit} />{' '}
          <span className="ml-auto truncate text-xs text-muted">{by}</span> <Time at={at} />
        </p>
        {forLanding && <p className="text-xs/5 text-muted">For landing, on the change joined with the base</p>}
        <Doubt record={record} />
        {children}
      </div>
    </li>
  );
}

function Detail({ record, control }: { record: Evidence; control?: (metric: string) => ReactNode }) {
  const { kind, outcome, summary, detail, commit, stale, forLanding } = record;
  const words = (
    <span className="text-muted">
      <Sentence text={summary} />
    </span>
  );
  if (kind === 'approval') return null;
  if (!isRecord(detail) || isBlank(detail)) return words;
  if (kind === 'artifact') return <Artifact artifact={detail} />;
  const isInTheWay =
    control !== undefined && !stale && (outcome === 'rejected' || (kind === 'fitness' && outcome === 'fail'));
  return (
    <Fold summary={words} open={isInTheWay}>
      {kind === 'fitness' && <Checks report={detail} control={control} />}
      {kind === 'review' && <Fields value={detail} layout={REVIEW} />}
      {kind === 'criteria' &&
        listIn(detail, 'criteria').map((entry, index) => (
          <div key={index} className="mb-2 space-y-1">
            <p className="text-xs text-muted">{textOf(entry.criterion)}</p>
            <CriterionRuns
              entry={forLanding ? { ...entry, already_holds: false } : entry}
              commit={commit}
              isStale={stale !== null}
            />
          </div>
        ))}
    </Fold>
  );
}

function Artifact({ artifact: { id, kind, name, size } }: { artifact: Record<string, unknown> }) {
  return (
    <a href={addressOfArtifact(id)} target="_blank" rel="noreferrer" className="block w-fit text-muted hover:text-ink">
      <span className="mr-1 link">{textOf(name)}</span>{' '}
      <span className="text-xs">
        {textOf(kind)} · {Math.ceil(Number(size) / 1024)} KB
      </span>
    </a>
  );
}
