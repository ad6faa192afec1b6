import { useMemo, useState, type ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Fold } from '../../ui/fold';
import { inWords, isBlank, isRecord, List, Outline, startOf } from '../../ui/outline';
import { StateIcon } from '../../ui/state-icon';

// A draft may lack any key or hold any type, so whatever has no view here falls back to an outline.

type Item = Record<string, unknown>;
type View = (value: unknown) => ReactNode;

/** The keys that lead a section, in order. Without a view, a key is outlined. */
export type Layout = Record<string, { label?: string; view?: View }>;

export const textOf = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? String(value) : '');

const outline: View = (value) => <Outline value={value} />;
const code: View = (value) => (typeof value === 'string' ? <code>{value}</code> : outline(value));

const steps: View = (value) => (Array.isArray(value) ? <List items={value} numbered /> : outline(value));

const paths: View = (value) =>
  Array.isArray(value) ? value.map((path, index) => <div key={index}>{code(path)}</div>) : outline(value);

/** A list of objects, each as a short lead and a body. `row` hands back the keys that it did not use. */
function rows(row: (item: Item) => { lead: ReactNode; body: ReactNode; rest: Item }): View {
  return (value) => {
    if (!Array.isArray(value) || !value.every(isRecord)) return outline(value);
    return (
      <ul className="grid grid-cols-[fit-content(40%)_1fr] gap-x-3 gap-y-1">
        {value.map(row).map(({ lead, body, rest }, index) => (
          <li key={index} className="col-span-2 grid grid-cols-subgrid items-start">
            <div className="flex gap-1.5 text-xs/5 text-muted">{lead}</div>
            <div className="min-w-0">
              {body}
              {!isBlank(rest) && outline(rest)}
            </div>
          </li>
        ))}
      </ul>
    );
  };
}

const criteria = rows(({ id, text, testable, ...rest }) => ({
  lead: textOf(id),
  body: outline(text),
  rest: testable === false ? { testable, ...rest } : rest,
}));

const verdicts = rows(({ id, met, note, ...rest }) => ({
  lead: (
    <>
      <StateIcon state={met === true ? 'met' : 'failed'} /> {textOf(id)}
    </>
  ),
  body: outline(note ?? (met === true ? 'Met' : 'Not met')),
  rest,
}));

const findings = rows(({ kind, text, file, line, ...rest }) => ({
  lead: textOf(kind),
  body: (
    <>
      {outline(text)}
      <code className="text-muted">{[file, line].map(textOf).filter(Boolean).join(':')}</code>
    </>
  ),
  rest,
}));

export const STORY: Layout = {
  problem_statement: { label: 'Problem' },
  user_value: { label: 'Value' },
  acceptance_criteria: { label: 'Criteria', view: criteria },
  constraints_and_affected_areas: { label: 'Constraints' },
  out_of_scope: {},
};

export const PLAN: Layout = {
  approach: {},
  steps: { view: steps },
  paths: { view: paths },
  verify: { view: rows(({ criterion, command, ...rest }) => ({ lead: textOf(criterion), body: code(command), rest })) },
  risks: {},
  dependency_plan: { label: 'Order' },
};

export const REPORT: Layout = {
  summary: {},
  criteria: { view: rows(({ id, how, ...rest }) => ({ lead: textOf(id), body: outline(how), rest })) },
  caveats: {},
  extra_paths: { view: rows(({ path, reason, ...rest }) => ({ lead: code(path), body: outline(reason), rest })) },
};

export const REVIEW: Layout = {
  verdict: { view: (verdict) => <span className="font-medium">{inWords(textOf(verdict).toLowerCase())}</span> },
  criteria: { view: verdicts },
  findings: { view: findings },
};

/** The layout's keys, and then all others in a fold. */
export function Fields({ value, layout }: { value: unknown; layout: Layout }) {
  const [portions, setPortions] = useState(1);
  const { start, isWhole } = useMemo(() => startOf(value, portions), [value, portions]);
  return (
    <>
      <LaidOut value={start} layout={layout} />
      {!isWhole && <Button onClick={() => setPortions(portions + 1)}>Show more</Button>}
    </>
  );
}

function LaidOut({ value, layout }: { value: unknown; layout: Layout }) {
  if (!isRecord(value)) return outline(value);
  const leading = Object.entries(layout).filter(([key]) => !isBlank(value[key]));
  const others = Object.entries(value).filter(([key, inner]) => !Object.hasOwn(layout, key) && !isBlank(inner));
  return (
    <>
      <dl className="grid grid-cols-[5.25rem_minmax(0,1fr)] gap-x-3 gap-y-2">
        {leading.map(([key, { label = inWords(key), view = outline }]) => (
          <div key={key} className="contents">
            <dt className="text-xs/5 text-muted">{label}</dt>
            <dd>{view(value[key])}</dd>
          </div>
        ))}
      </dl>
      {others.length > 0 && (
        <Fold open={leading.length === 0} summary={<span className="text-xs/5 text-muted">More details</span>}>
          {outline(Object.fromEntries(others))}
        </Fold>
      )}
    </>
  );
}
