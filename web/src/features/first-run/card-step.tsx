import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { Form, TextArea, TextInput, useAction } from '../../ui/form';
import { goTo, usePlace } from '../../ui/place';
import { usePolling } from '../../ui/reading';
import { Alert } from '../../ui/states';
import { CREATE_CARD } from '../card/edit.operations';
import { BUDGETS, CONFIGURE_BOARD } from '../settings/board.operations';
import { TRIAL } from '../settings/checks.operations';
import { useViewer } from '../workspace/viewer';
import { NO_AGENT } from './agent-step';

export function CardStep({ boardKey: key }: { boardKey: string }) {
  const viewer = useViewer();
  const { agent: chosen } = usePlace();
  const agent = chosen === NO_AGENT ? undefined : chosen;
  const [title, setTitle] = useDraft(`first-card:${key}:title`);
  const [description, setDescription] = useDraft(`first-card:${key}:description`);
  const cap = useQuery(BUDGETS, { key }).data?.budgets.find(
    ({ scope, measure }) => scope === 'card' && measure === 'usd',
  );
  const trial = useQuery(TRIAL, { key });
  usePolling(trial.data?.checksTrial?.state === 'running', trial.reload);
  const { refusal, run } = useAction();

  const giveAgent = () => request(CONFIGURE_BOARD, { key, agent }).finally(viewer.reload).then(refusalIn);

  async function create() {
    const answer = await request(CREATE_CARD, {
      key,
      fields: { title: title.trim(), ...(description.trim() && { description }) },
    });
    if (answer.data?.result.__typename === 'Card') {
      goTo({ board: key, card: answer.data.result.id });
      setTitle('');
      setDescription('');
    }
    return refusalIn(answer);
  }

  return (
    <Form onSubmit={() => run(async () => (await giveAgent()) ?? create())}>
      <TextInput label="Title" placeholder="What should change?" required autoFocus value={title} onText={setTitle} />
      <TextArea
        label="Description"
        placeholder="Description, in Markdown. Optional."
        rows={5}
        value={description}
        onText={setDescription}
      />
      <p className="text-xs/5 text-muted">
        {agent
          ? `The agent ${agent} starts on it at once, on your account with its provider. ${cap ? `The card stops at a reported cost of $${String(cap.set ?? cap.byDefault[0])}.` : ''}`
          : 'The board has no agent yet, so the card will wait for one.'}
      </p>
      {trial.data?.checksTrial?.state === 'failed' && (
        <p role="status" className="text-xs/5 text-accent">
          The last trial of the checks failed. Go back to Checks to see why, or the card may wait at its gates.
        </p>
      )}
      <Alert message={refusal} />
      <div className="mt-1 flex gap-2">
        <Button look="primary" type="submit" disabled={!title.trim()}>
          {agent ? 'Create card and start' : 'Create card'}
        </Button>
        <Button look="quiet" onClick={() => run(giveAgent, () => goTo({ board: key }))}>
          Skip to the board
        </Button>
      </div>
    </Form>
  );
}
