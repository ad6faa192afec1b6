import { Fragment } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Form, TextInput } from '../../ui/form';
import { Group, Page, Row, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { usageInWords } from '../card/usage';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { BUDGETS, CONFIGURE_BOARD, type Cap } from './board.operations';
import { SaveBar, useEdits } from './edits';

const SCOPES = [
  { scope: 'run', name: 'A run', then: 'Then the card asks for a person' },
  { scope: 'card', name: 'A card', then: 'Counted since its last retry' },
  { scope: 'day', name: 'A day', then: 'Then runs wait for midnight' },
];
const MEASURES: Record<string, string> = { usd: 'Dollars', tokens: 'Tokens', minutes: 'Minutes' };

const DAY = new Intl.DateTimeFormat(undefined, { weekday: 'short', month: 'short', day: 'numeric', timeZone: 'UTC' });

const nameOf = ({ scope, measure }: Cap) => `${scope}.${measure}`;

const defaultOf = ({ byDefault }: Cap) =>
  byDefault
    .filter((_, index) => index === 0 || index === byDefault.length - 1)
    .map((cap) => cap.toLocaleString('en'))
    .join(' to ') || 'No cap';

export function BudgetsPage({ board }: { board: BoardSummary }) {
  const reading = useQuery(BUDGETS, { key: board.key });
  return (
    <Page title="Budgets" lead="Work stops at the first cap that it reaches. Changes reach live runs at once.">
      <Reading of={reading} what="the budgets">
        {({ budgets, dailyUsage }) => (
          <>
            <Caps board={board} caps={budgets} onSaved={reading.reload} />
            <Group
              title="Usage"
              lead="Tokens and money are what agents report. What they do not report counts against no cap."
            >
              <Rows empty="No run has worked on this board yet.">
                {dailyUsage.map((usage) => (
                  <Row key={usage.day} title={DAY.format(new Date(usage.day))}>
                    <span className="text-muted tabular-nums">{usageInWords(usage)}</span>
                  </Row>
                ))}
              </Rows>
            </Group>
          </>
        )}
      </Reading>
    </Page>
  );
}

function Caps({ board, caps, onSaved }: { board: BoardSummary; caps: Cap[]; onSaved: () => void }) {
  const { key } = board;
  const { isAdmin } = rightsOn(board);
  const saved = Object.fromEntries(caps.map((cap) => [nameOf(cap), String(cap.set ?? '')]));
  const { field, save, bar } = useEdits(`budgets:${key}`, saved, (changes) => {
    const budgets: Record<string, Record<string, number | null>> = {};
    for (const cap of caps) {
      const text = changes[nameOf(cap)];
      if (text !== undefined) (budgets[cap.scope] ??= {})[cap.measure] = text ? Number(text) : null;
    }
    return request(CONFIGURE_BOARD, { key, settings: { budgets } }).finally(onSaved).then(refusalIn);
  });

  return (
    <Group title="Caps" lead={isAdmin && 'An empty field has the default that it shows.'}>
      <Form onSubmit={save}>
        <div className="grid grid-cols-[2fr_4fr_3fr] items-center gap-x-2 gap-y-2 rounded-lg border bg-raised p-3.5 sm:grid-cols-[13rem_3fr_4fr_3fr]">
          <span className="max-sm:hidden" />
          {Object.values(MEASURES).map((name) => (
            <span key={name} className="text-xs font-medium text-muted">
              {name}
            </span>
          ))}
          {SCOPES.map(({ scope, name, then }) => (
            <Fragment key={scope}>
              <p className="font-medium max-sm:col-span-3">
                {name} <span className="text-xs font-normal text-muted sm:block">{then}</span>
              </p>
              {caps
                .filter((cap) => cap.scope === scope)
                .map((cap) =>
                  isAdmin ? (
                    <TextInput
                      key={cap.measure}
                      label={`${name}: ${MEASURES[cap.measure] ?? ''}`}
                      type="number"
                      min={0}
                      step="any"
                      placeholder={defaultOf(cap)}
                      {...field(nameOf(cap))}
                    />
                  ) : (
                    <span key={cap.measure}>{cap.set?.toLocaleString('en') ?? defaultOf(cap)}</span>
                  ),
                )}
            </Fragment>
          ))}
        </div>
        {isAdmin && <SaveBar {...bar} />}
      </Form>
    </Group>
  );
}
