import { useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { TextArea, useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { CANCEL_LANDING, LAND_GOAL, REPLAN_GOAL, type Graph } from './graph.operations';

export function GoalActions({ graph, onPlan }: { graph: Graph; onPlan: () => void }) {
  const { cardId, nodes, parts, canLand, canSplit, canAskForPlan } = graph;
  const [asking, setAsking] = useState<'land' | 'replan'>();
  const [note, setNote] = useState('');
  const close = () => setAsking(undefined);
  const hasFailure = nodes.some(({ state }) => state === 'failed' || state === 'lost');
  if (!canLand && !canSplit) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {canAskForPlan && (
        <Button look={hasFailure ? 'accent' : 'plain'} onClick={() => setAsking('replan')}>
          Ask for a new plan…
        </Button>
      )}
      {canSplit && <Button onClick={onPlan}>Write a new plan</Button>}
      {canLand && <Button onClick={() => setAsking('land')}>Land all when ready…</Button>}
      {asking === 'land' && (
        <AskDialog
          title={`Land the ${parts.length > 0 ? 'parts' : 'sub-cards'} of ${cardId}?`}
          action="Land all"
          submit={() => request(LAND_GOAL, { cardId }).then(refusalIn)}
          onDone={close}
          onClose={close}
        >
          <p>
            {parts.length > 0
              ? 'They land one after another, once all are Done.'
              : 'Each joins the merge queue as soon as it is Done, and so do those of a later plan.'}{' '}
            Every gate still applies.
          </p>
        </AskDialog>
      )}
      {asking === 'replan' && (
        <AskDialog
          title={`Ask for a new plan for ${cardId}`}
          action="Ask"
          submit={() => request(REPLAN_GOAL, { cardId, note }).then(refusalIn)}
          onDone={close}
          onClose={close}
        >
          <p>An agent reads what has landed and why the rest failed, and proposes a plan for you to confirm.</p>
          <TextArea
            label="Note"
            placeholder="What to do differently (optional)"
            rows={3}
            value={note}
            onText={setNote}
          />
        </AskDialog>
      )}
    </div>
  );
}

export function Promised({
  graph: { cardId, isGoal, landsFor, parts },
  readOnly,
}: {
  graph: Graph;
  readOnly: boolean;
}) {
  const { busy, refusal, run } = useAction();
  if (!landsFor) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
      {landsFor} asked for{' '}
      {parts.length > 0 ? 'the parts to land when all are' : `${isGoal ? 'each sub-card' : 'it'} to land when it is`}{' '}
      Done.
      {!readOnly && (
        <Button
          look="quiet"
          disabled={busy}
          onClick={() => run(() => request(CANCEL_LANDING, { cardId }).then(refusalIn))}
        >
          Do not land
        </Button>
      )}
      <Alert message={refusal} />
    </div>
  );
}
