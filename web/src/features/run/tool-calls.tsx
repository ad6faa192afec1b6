import { Fold } from '../../ui/fold';
import { Outline } from '../../ui/outline';
import { Output } from '../../ui/output';
import { StateIcon } from '../../ui/state-icon';
import { countCalls } from './blocks';
import type { Entry } from './run.operations';

const isUnderWay = ({ status }: Entry) => status === 'pending' || status === 'in_progress';

export function ToolCalls({ calls, isLive }: { calls: Entry[]; isLive: boolean }) {
  const failed = calls.filter(({ status }) => status === 'failed').length;
  const current = isLive ? calls.findLast(isUnderWay) : undefined;
  const summary = (
    <span className="min-w-0 truncate text-xs/5 text-muted">
      {countCalls(calls)}
      {failed > 0 && <span className="text-bad"> · {failed} failed</span>}
      {current && (
        <>
          {' '}
          · <code>{current.text}</code>
        </>
      )}
    </span>
  );
  return (
    <Fold summary={summary}>
      {calls.map((call) => (
        <Call key={call.callId} call={call} isLive={isLive} />
      ))}
    </Fold>
  );
}

function Call({ call, isLive }: { call: Entry; isLive: boolean }) {
  const { text, status, output, toolKind } = call;
  const line = (
    <>
      <StateIcon state={isUnderWay(call) && !isLive ? 'unfinished' : (status ?? 'pending')} />
      <code className="min-w-0 text-xs/5">{text}</code>
    </>
  );
  if (!output) return <div className="flex gap-2 py-0.5">{line}</div>;
  // A file or a command's output is shown as it was, even if it happens to be JSON.
  const structured = toolKind === 'other' ? objectIn(output) : undefined;
  return <Fold summary={line}>{structured ? <Outline value={structured} /> : <Output text={output} />}</Fold>;
}

function objectIn(text: string): unknown {
  try {
    return text.startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
