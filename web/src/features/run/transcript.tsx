import { Button } from '../../ui/button';
import { Fold } from '../../ui/fold';
import { useAction } from '../../ui/form';
import { Markdown } from '../../ui/markdown';
import { Output } from '../../ui/output';
import { Alert, Loading } from '../../ui/states';
import type { TextBlock } from './blocks';
import { ToolCalls } from './tool-calls';
import { useTranscript } from './use-transcript';

export function Transcript({ runId, isLive }: { runId: string; isLive: boolean }) {
  const { blocks, loaded, problem, retry, loadEarlier } = useTranscript(runId);
  const paging = useAction();
  return (
    // A reversed column keeps its scroll position at the end as it grows, until the reader scrolls away.
    <div
      role="log"
      aria-label="Transcript"
      className={isLive ? '-mx-1.5 flex max-h-[60vh] flex-col-reverse overflow-y-auto px-1.5' : ''}
    >
      <div className="space-y-1.5">
        {loadEarlier && (
          <Button disabled={paging.busy} onClick={() => paging.run(loadEarlier)}>
            Show earlier
          </Button>
        )}
        <Alert message={paging.refusal} />
        {blocks.map((block) =>
          'calls' in block ? (
            <ToolCalls key={block.seq} calls={block.calls} isLive={isLive} />
          ) : (
            <Text key={block.seq} block={block} />
          ),
        )}
        {loaded && blocks.length === 0 && (
          <p className="text-muted">{isLive ? 'Nothing has been said yet.' : 'This run left no transcript.'}</p>
        )}
        {!loaded && !problem && <Loading what="the transcript" />}
        <Alert message={problem} />
        {problem && <Button onClick={retry}>Try again</Button>}
      </div>
    </div>
  );
}

function Text({ block: { kind, text } }: { block: TextBlock }) {
  if (kind === 'message') return <Markdown text={text} />;
  if (kind === 'notice') return <p className="whitespace-pre-wrap text-muted">{text}</p>;
  return (
    <Fold summary={<span className="text-xs/5 text-muted">{kind === 'prompt' ? 'Prompt' : 'Thinking'}</span>}>
      {kind === 'prompt' ? <Output text={text} /> : <Markdown text={text} />}
    </Fold>
  );
}
