import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Fold } from '../../ui/fold';
import { Form, Select, TextInput } from '../../ui/form';
import { Output } from '../../ui/output';
import { Page, Rows } from '../../ui/page';
import { Pager } from '../../ui/pager';
import { adjustPlace, PlaceLink, usePlace } from '../../ui/place';
import { Reading } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { AUDIT, type AuditEntry } from './permissions.operations';

const DECISIONS = [
  { value: '', label: 'All decisions' },
  { value: 'allow', label: 'Allowed' },
  { value: 'deny', label: 'Denied' },
];

const GROUNDS: Partial<Record<string, string>> = {
  rule: "by the board's rule",
  default: 'by default',
  hard_denial: 'on every board',
  withdrawn: 'as the request was withdrawn',
  fault: 'after a fault',
};

export function AuditPage({ board }: { board: BoardSummary }) {
  const { of: cardId, decision, after } = usePlace();
  const { key } = board;
  return (
    <Page title="Audit log" lead="Every decision on what an agent asked to do, newest first.">
      {rightsOn(board).readOnly ? (
        <p className="text-muted">Only the board&apos;s admins and members may read it.</p>
      ) : (
        <div className="flex flex-col gap-3">
          <div className="grid max-w-md grid-cols-2 gap-2">
            <CardFilter key={cardId} boardKey={key} applied={cardId ?? ''} />
            <Select
              label="Decision"
              options={DECISIONS}
              value={decision ?? ''}
              onText={(chosen) => adjustPlace({ decision: chosen, after: undefined })}
            />
          </div>
          <Entries key={[cardId, decision, after].join()} boardKey={key} filter={{ cardId, decision, after }} />
        </div>
      )}
    </Page>
  );
}

function CardFilter({ boardKey, applied }: { boardKey: string; applied: string }) {
  const [text, setText] = useState(applied);
  const apply = (id: string) => adjustPlace({ of: id.trim().replace(/^(?=\d+$)/, `${boardKey}-`), after: undefined });
  function edit(next: string) {
    setText(next);
    if (!next) apply('');
  }
  return (
    <Form onSubmit={() => apply(text)}>
      <TextInput
        label="Card"
        type="search"
        placeholder={`Card, as ${boardKey}-1`}
        value={text}
        onText={edit}
        onBlur={() => text !== applied && apply(text)}
      />
    </Form>
  );
}

function Entries({
  boardKey,
  filter,
}: {
  boardKey: string;
  filter: Record<'cardId' | 'decision' | 'after', string | undefined>;
}) {
  const reading = useQuery(AUDIT, { key: boardKey, ...filter });
  const isFiltered = Object.values(filter).some(Boolean);
  return (
    <Reading of={reading} what="the log">
      {({ latestAudit: { entries, next } }) => (
        <>
          <Rows
            empty={
              isFiltered
                ? 'Nothing matches. Clear a filter to see more.'
                : 'Nothing yet. An entry appears when an agent asks to use a tool.'
            }
          >
            {entries.map((entry) => (
              <Entry key={entry.id} entry={entry} />
            ))}
          </Rows>
          <Pager next={next} />
        </>
      )}
    </Reading>
  );
}

function Entry({
  entry: { at, card, decision, by, person, rule, act, why, title, command, paths },
}: {
  entry: AuditEntry;
}) {
  const isAllowed = decision === 'allow';
  const summary = (
    <>
      <StateIcon state={isAllowed ? 'pass' : 'fail'} />
      <span className="min-w-0 flex-1">
        <code className="block truncate">{command ?? title}</code>
        <span className="text-xs text-muted">
          {card} · {isAllowed ? 'Allowed' : 'Denied'} {person ? `by ${person}` : GROUNDS[by]}
        </span>
      </span>
      <Time at={at} />
    </>
  );
  return (
    <li className="px-3.5 py-1.5">
      <Fold summary={summary}>
        <div className="space-y-2 pl-5.5 text-xs/5">
          <Output text={[command ?? title, ...paths].join('\n')} />
          <p>
            <code>{act}</code>: {why} {by === 'rule' && rule && !why.includes(rule) && <code>{rule}</code>}
          </p>
          <PlaceLink to={{ card }} className="link">
            Open {card}
          </PlaceLink>
        </div>
      </Fold>
    </li>
  );
}
