import { ArrowRight } from 'lucide-react';
import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { counted } from '../../ui/counted';
import { Select } from '../../ui/form';
import { Reading } from '../../ui/reading';
import { Alert } from '../../ui/states';
import { Notes } from './notes';
import { CHANGE_WORKFLOW, CHECK_WORKFLOW, type Check, type Proposal, type Workflow } from './workflow.operations';

interface Props {
  boardKey: string;
  present: Workflow;
  revision: number;
  proposal: Proposal;
  onDone: () => void;
  onClose: () => void;
}

/** What a change would do to the board's cards, before it is made. */
export function ChangeDialog({ boardKey: key, present, revision, proposal, onDone, onClose }: Props) {
  const [chosen, setChosen] = useState(new Map<string, string>());
  const lanes = Array.from(chosen, ([from, to]) => ({ from, to }));
  const reading = useQuery(CHECK_WORKFLOW, { key, ...proposal, lanes }, JSON.stringify(lanes));
  const check = reading.data?.checkWorkflow;
  return (
    <AskDialog
      title={proposal.fromRepository ? 'Follow the repository’s workflow' : 'Change the workflow'}
      action={proposal.fromRepository ? 'Follow it' : 'Save'}
      disabled={!check?.effect}
      submit={() => request(CHANGE_WORKFLOW, { key, revision, ...proposal, lanes }).then(refusalIn)}
      onDone={onDone}
      onClose={onClose}
    >
      {proposal.fromRepository && (
        <p className="text-muted">
          The board takes <code>.sluice/workflow.yaml</code> from the base branch, now and whenever it changes there.
        </p>
      )}
      <Reading of={reading} what="what would change">
        {({ checkWorkflow: { problems, notes, ...check } }) => (
          <>
            <Alert message={problems.map(inALine).join('\n')} />
            <Relocations
              {...check}
              present={present}
              chosen={chosen}
              onChoose={(from, to) => setChosen(new Map(chosen).set(from, to))}
            />
            {check.effect && <Losses {...check.effect} />}
            <Notes title="Worth knowing" notes={notes} />
          </>
        )}
      </Reading>
    </AskDialog>
  );
}

const inALine = ({ file, line, message }: Check['problems'][number]) =>
  line ? `${file}:${line}: ${message}` : message;

interface RelocationsProps extends Pick<Check, 'workflow' | 'effect'> {
  present: Workflow;
  chosen: Map<string, string>;
  onChoose: (from: string, to: string) => void;
}

function Relocations({ present, workflow, effect, chosen, onChoose }: RelocationsProps) {
  if (!workflow) return null;
  const nameOf = (id: string) => workflow.lanes.find((lane) => lane.id === id)?.name ?? id;
  // A lane keeps its row once it has been given a choice, so that the choice can be changed.
  const rows = present.lanes
    .map((lane) => ({ lane, groups: effect?.relocations.filter(({ from }) => from === lane.id) ?? [] }))
    .filter(({ lane, groups }) => groups.length > 0 || chosen.has(lane.id));
  if (rows.length === 0) return effect && <p>No card moves.</p>;
  return (
    <ul aria-label="Cards that move" className="divide-y rounded-lg border">
      {rows.map(({ lane: { id, name }, groups }) => (
        <li key={id} className="space-y-1.5 p-3">
          <div className="grid grid-cols-[1fr_auto_1fr] items-center gap-2">
            <span className="font-medium">{name}</span>
            <ArrowRight className="text-muted" />
            <Select
              label={`Lane for the cards of ${name}`}
              options={workflow.lanes.map((lane) => ({ value: lane.id, label: lane.name }))}
              value={chosen.get(id) ?? groups[0]?.to ?? ''}
              onText={(to) => onChoose(id, to)}
            />
          </div>
          {groups.map(({ to, why, cards, archived }, index) => (
            <p key={index} className="text-xs/5 text-muted">
              {counted(cards, 'card goes', 'cards go')} to {nameOf(to)}
              {archived > 0 && ` (${archived} archived)`}: {why}.
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}

function Losses({ runsEnded, reopened, deliveriesCancelled }: NonNullable<Check['effect']>) {
  const lines = [
    runsEnded > 0 && `${counted(runsEnded, 'run ends', 'runs end')}.`,
    reopened > 0 && `${counted(reopened, 'finished card is', 'finished cards are')} reopened.`,
    deliveriesCancelled > 0 && `${counted(deliveriesCancelled, 'delivery is', 'deliveries are')} cancelled.`,
  ];
  return <p className="font-medium empty:hidden">{lines.filter(Boolean).join(' ')}</p>;
}
