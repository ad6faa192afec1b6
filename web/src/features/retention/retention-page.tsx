import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Form, Labelled, TextInput } from '../../ui/form';
import { Group, Page } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { BOARD_SETTINGS, CONFIGURE_BOARD, type BoardSettings } from '../settings/board.operations';
import { SaveBar, useEdits } from '../settings/edits';
import { Facts } from '../settings/facts';
import { rightsOn, type BoardSummary } from '../workspace/viewer';

const KINDS = [
  { key: 'transcripts_days', name: 'Transcripts', hint: 'Runs keep their ending, time and cost.' },
  { key: 'artifacts_days', name: 'Artifacts', hint: 'Screenshots and logs. Their evidence stays.' },
  { key: 'checkpoints_days', name: 'Checkpoints', hint: 'All but the last, once the worktree is gone.' },
];

function daysOn({ settings }: BoardSettings): Record<string, string> {
  const { retention = {} } = settings as { retention?: Partial<Record<string, number>> };
  return Object.fromEntries(KINDS.map(({ key }) => [key, String(retention[key] ?? '')]));
}

const inWords = (days = '') => (days ? `${days} ${days === '1' ? 'day' : 'days'}` : 'For ever');

export function RetentionPage({ board: summary }: { board: BoardSummary }) {
  const reading = useQuery(BOARD_SETTINGS, { key: summary.key });
  const { isAdmin } = rightsOn(summary);
  return (
    <Page title="Retention" lead="History, evidence, diffs, receipts and the audit log are always kept.">
      <Reading of={reading} what="the settings">
        {({ board }) => (
          <Group
            title="Days to keep after a card lands"
            lead={`A card that has not landed loses nothing. ${isAdmin ? 'What is older goes as soon as you save, and cannot be brought back.' : 'An admin of the board can change these.'}`}
          >
            {isAdmin ? (
              <DaysForm board={board} onSaved={reading.reload} />
            ) : (
              <Facts of={Object.fromEntries(KINDS.map(({ key, name }) => [name, inWords(daysOn(board)[key])]))} />
            )}
          </Group>
        )}
      </Reading>
    </Page>
  );
}

function DaysForm({ board, onSaved }: { board: BoardSettings; onSaved: () => void }) {
  const { field, save, bar } = useEdits(`retention:${board.key}`, daysOn(board), (changes) => {
    const retention = Object.fromEntries(
      Object.entries(changes).map(([key, text]) => [key, text ? Number(text) : null]),
    );
    return request(CONFIGURE_BOARD, { key: board.key, settings: { retention } }).finally(onSaved).then(refusalIn);
  });
  return (
    <Form onSubmit={save}>
      <div className="grid gap-4 sm:grid-cols-3">
        {KINDS.map(({ key, name, hint }) => (
          <Labelled key={key} label={name} hint={hint}>
            <TextInput label={name} type="number" min={0} step="any" placeholder="For ever" {...field(key)} />
          </Labelled>
        ))}
      </div>
      <SaveBar {...bar} />
    </Form>
  );
}
