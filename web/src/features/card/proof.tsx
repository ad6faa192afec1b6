import { Fold } from '../../ui/fold';
import { isBlank, isRecord } from '../../ui/outline';
import { Section } from '../../ui/section';
import { Sentence } from '../../ui/sentence';
import { Commit, Time } from '../../ui/stamps';
import { BLAMELESS, StateIcon } from '../../ui/state-icon';
import type { Card, Evidence } from './card.operations';
import { Checks, Criteria } from './checks';
import { Fields, REVIEW, textOf } from './fields';

export function Proof({ evidence, delivery }: { evidence: Evidence[]; delivery: Card['delivery'] }) {
  const note = delivery && (
    <>
      <Commit sha={delivery.commit} /> is {delivery.state}
    </>
  );
  return (
    <Section title="Proof" note={note}>
      {evidence.length === 0 ? (
        <p className="text-muted">None yet. Checks and reviews appear here, each with its commit.</p>
      ) : (
        <ul className="space-y-2">
          {evidence.toReversed().map((record) => (
            <Attempt key={`${record.kind} ${record.at}`} record={record} />
          ))}
        </ul>
      )}
    </Section>
  );
}

function Attempt({ record }: { record: Evidence }) {
  const { kind, outcome, commit, by, at } = record;
  return (
    <li className="flex gap-2">
      <StateIcon state={outcome} />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <span className="shrink-0 font-medium">{kind}</span>{' '}
          <span className="shrink-0 text-xs text-muted">{BLAMELESS[outcome] ?? outcome}</span> <Commit sha={commit} />{' '}
          <span className="ml-auto truncate text-xs text-muted">{by}</span> <Time at={at} />
        </p>
        <Detail record={record} />
      </div>
    </li>
  );
}

function Detail({ record: { kind, summary, detail } }: { record: Evidence }) {
  const words = (
    <span className="text-muted">
      <Sentence text={summary} />
    </span>
  );
  if (kind === 'approval') return null;
  if (!isRecord(detail) || isBlank(detail)) return words;
  if (kind === 'artifact') return <Artifact artifact={detail} />;
  return (
    <Fold summary={words}>
      {kind === 'fitness' && <Checks report={detail} />}
      {kind === 'criteria' && <Criteria detail={detail} />}
      {kind === 'review' && <Fields value={detail} layout={REVIEW} />}
    </Fold>
  );
}

function Artifact({ artifact: { id, kind, name, size } }: { artifact: Record<string, unknown> }) {
  const address = `/api/artifacts/${encodeURIComponent(textOf(id))}`;
  return (
    <a href={address} target="_blank" rel="noreferrer" className="block w-fit text-muted hover:text-ink">
      <span className="mr-1 underline decoration-edge underline-offset-2">{textOf(name)}</span>{' '}
      <span className="text-xs">
        {textOf(kind)} · {Math.ceil(Number(size) / 1024)} KB
      </span>
      {kind === 'screenshot' && (
        <img src={address} alt={textOf(name)} loading="lazy" className="my-1 max-h-48 rounded-md border" />
      )}
    </a>
  );
}
