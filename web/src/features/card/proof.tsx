import { Fold } from '../../ui/fold';
import { isRecord } from '../../ui/outline';
import { Output } from '../../ui/output';
import { Section } from '../../ui/section';
import { Commit, Time } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import type { Card, Evidence } from './card.operations';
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

function Attempt({ record: { kind, outcome, summary, commit, by, at, detail } }: { record: Evidence }) {
  return (
    <li className="flex gap-2">
      <StateIcon state={outcome} />
      <div className="min-w-0 flex-1">
        <p className="flex items-center gap-2">
          <span className="font-medium">{kind}</span> <span className="text-xs text-muted">{outcome}</span>{' '}
          <Commit sha={commit} /> <span className="ml-auto truncate text-xs text-muted">{by}</span> <Time at={at} />
        </p>
        {isRecord(detail) ? (
          <Fold summary={<span className="text-muted">{summary}</span>}>
            {kind === 'fitness' ? <Checks report={detail} /> : <Fields value={detail} layout={REVIEW} />}
          </Fold>
        ) : (
          <p className="text-muted">{summary}</p>
        )}
      </div>
    </li>
  );
}

const recordsIn = (list: unknown) => (Array.isArray(list) ? list.filter(isRecord) : []);

function Checks({ report }: { report: Record<string, unknown> }) {
  const checks = recordsIn(report.dimensions).flatMap(({ results }) => recordsIn(results));
  return checks.map(({ name, state, hard_gate, duration_ms, output }, index) => (
    <Fold
      key={index}
      summary={
        <>
          <StateIcon state={textOf(state)} />
          <span>{textOf(name)}</span>
          <span className="text-xs/5 text-muted">
            {hard_gate === true && 'hard gate · '}
            {(Number(duration_ms) / 1000).toFixed(1)} s
          </span>
        </>
      }
    >
      <Output text={textOf(output) || 'It printed nothing.'} />
    </Fold>
  ));
}
