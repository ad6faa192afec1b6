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
    <section aria-label="The sample" className="mt-3 flex flex-wrap items-center gap-3 border-t pt-5">
      <div className="flex-1 basis-56">
        <h2 className="font-medium">Only looking?</h2>
        <p className="text-xs/5 text-muted">Watch a scripted agent take three cards to Done. No key, and no cost.</p>
        <Alert message={refusal} />
      </div>
      <Button onClick={() => run(start)}>{busy && <Spinner />} Run the sample</Button>
    </section>
  );
}
