import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Form, Labelled, Select, TextInput } from '../../ui/form';
import { Group, Page } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { rightsOn, useViewer, type BoardSummary } from '../workspace/viewer';
import { AGENT_CHOICES, BOARD_SETTINGS, CONFIGURE_BOARD, type BoardSettings } from './board.operations';
import { SaveBar, useEdits } from './edits';
import { containerPatch, containerTexts, ExecutorFields, whereCommandsRun } from './executor-fields';
import { Facts } from './facts';
import { Worktrees } from './worktrees';

const MODES = { automatic: 'Automatic', manual: 'Manual: nothing moves by itself' };
const PLANS = { free: 'As the workflow says', approved: 'A person approves each before any code' };
const plansOf = ({ settings }: BoardSettings) =>
  (settings as { plan_approval?: boolean }).plan_approval ? 'approved' : 'free';

const OVERLAPS = { avoid: 'Take turns in Dev', ignore: 'Run side by side' };

const overlapsOf = ({ settings }: BoardSettings) =>
  (settings as { scheduling?: { avoid_overlaps?: boolean } }).scheduling?.avoid_overlaps === false ? 'ignore' : 'avoid';

const optionsOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export function GeneralPage({ board: summary }: { board: BoardSummary }) {
  const reading = useQuery(BOARD_SETTINGS, { key: summary.key });
  const { isAdmin, readOnly } = rightsOn(summary);
  return (
    <Page title="General">
      <Reading of={reading} what="the settings">
        {({ board }) => (
          <>
            <Group title="Repository" lead="These were chosen when the board was made.">
              <Facts of={{ Repository: board.repo, 'Base branch': board.base }} />
            </Group>
            <Group
              title="Runs"
              lead={isAdmin ? 'Changes hold from the next run.' : 'An admin of the board can change these.'}
            >
              {isAdmin ? (
                <RunsForm board={board} onSaved={reading.reload} />
              ) : (
                <Facts
                  of={{
                    Agent: board.agent ?? 'None',
                    'Runs at once': String(board.maxRuns),
                    'Cards move': board.manual ? MODES.manual : MODES.automatic,
                    'Overlapping cards': OVERLAPS[overlapsOf(board)],
                    Plans: PLANS[plansOf(board)],
                    'Commands run': whereCommandsRun(board),
                  }}
                />
              )}
            </Group>
            <Worktrees boardKey={board.key} mayReclaim={!readOnly} />
          </>
        )}
      </Reading>
    </Page>
  );
}

function RunsForm({ board, onSaved }: { board: BoardSettings; onSaved: () => void }) {
  const { key } = board;
  const viewer = useViewer();
  const choices = useQuery(AGENT_CHOICES, { key }).data?.agentChoices;
  const saved = {
    agent: board.agent ?? '',
    model: (board.settings as { model?: string }).model ?? '',
    maxRuns: String(board.maxRuns),
    mode: board.manual ? 'manual' : 'automatic',
    executor: board.executor,
    ...containerTexts(board),
    overlaps: overlapsOf(board),
    plans: plansOf(board),
  };
  const { field, save, bar } = useEdits(`general:${key}`, saved, async (changes) => {
    const { agent, model, maxRuns, mode, executor, overlaps, plans } = changes;
    const answer = await request(CONFIGURE_BOARD, {
      key,
      agent,
      executor,
      maxRuns: maxRuns === undefined ? undefined : Number(maxRuns),
      manual: mode === undefined ? undefined : mode === 'manual',
      settings: {
        model: model === undefined ? undefined : model.trim() || null,
        container: containerPatch(changes),
        plan_approval: plans && plans === 'approved',
        scheduling: overlaps && { avoid_overlaps: overlaps === 'avoid' },
      },
    });
    onSaved();
    viewer.reload();
    return refusalIn(answer);
  });
  const agents = choices?.map(({ id, name, found }) => ({
    value: id,
    label: found ? name : `${name} (not installed)`,
  }));
  const present = { value: saved.agent, label: board.agent ?? 'None yet' };
  const isConfined = board.executor !== 'host' && !viewer.me.isServerAdmin;

  return (
    <Form onSubmit={save}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Labelled label="Agent" hint={!board.agent && 'Cards that wait for an agent start as soon as there is one.'}>
          <Select
            label="Agent"
            options={board.agent ? (agents ?? [present]) : [present, ...(agents ?? [])]}
            {...field('agent')}
          />
        </Labelled>
        <Labelled label="Model">
          <TextInput label="Model" placeholder="The agent's own choice" {...field('model')} />
        </Labelled>
        <Labelled label="Cards move">
          <Select label="Cards move" options={optionsOf(MODES)} {...field('mode')} />
        </Labelled>
        <Labelled label="Runs at once">
          <TextInput label="Runs at once" type="number" min={1} required {...field('maxRuns')} />
        </Labelled>
        <Labelled label="Overlapping cards" hint="Cards whose plans name the same paths.">
          <Select label="Overlapping cards" options={optionsOf(OVERLAPS)} {...field('overlaps')} />
        </Labelled>
        <Labelled label="Plans">
          <Select label="Plans" options={optionsOf(PLANS)} {...field('plans')} />
        </Labelled>
        {!isConfined && <ExecutorFields field={field} />}
      </div>
      <SaveBar {...bar} />
    </Form>
  );
}
