import { refusalIn, request } from '../../graphql/request';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { goTo } from '../../ui/place';
import { Spinner } from '../../ui/spinner';
import { Alert } from '../../ui/states';
import { useViewer } from '../workspace/viewer';
import { START_SAMPLE } from './first-run.operations';

export function SampleOffer() {
  const viewer = useViewer();
  const { busy, refusal, run } = useAction();
  async function start() {
    const answer = await request(START_SAMPLE, {});
    if (answer.data?.result.__typename === 'Board') {
      goTo({ view: 'new-board', board: answer.data.result.key, step: 'arrive' });
      viewer.reload();
    }
    return refusalIn(answer);
  }
  return (
    <section aria-label="The sample" className="flex items-center gap-3 rounded-lg bg-sunken px-3.5 py-2.5">
      <div className="flex-1">
        <p className="font-medium">Only looking?</p>
        <p className="text-xs/5 text-muted">Watch a scripted agent take three cards to Done, at no cost.</p>
        <Alert message={refusal} />
      </div>
      <Button onClick={() => run(start)}>{busy && <Spinner />} Run the sample</Button>
    </section>
  );
}
