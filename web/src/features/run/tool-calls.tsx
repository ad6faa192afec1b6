import { FilePen } from 'lucide-react';
import { Fold } from '../../ui/fold';
import { Outline } from '../../ui/outline';
import { Output } from '../../ui/output';
import { StateIcon } from '../../ui/state-icon';
import { LineCounts } from '../review/line-counts';
import { countCalls, filesOf, isUnderWay, type FileEdit } from './rows';
import type { Entry } from './run.operations';

const FILES_SHOWN = 8;

export function ToolCalls({ calls, isLive }: { calls: Entry[]; isLive: boolean }) {
  const failed = calls.filter(({ status }) => status === 'failed').length;
  const current = isLive ? calls.findLast(isUnderWay) : undefined;
  const files = filesOf(calls);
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
    <>
      <Fold summary={summary}>
        {calls.map((call, index) => (
          <Call key={index} call={call} isLive={isLive} />
        ))}
      </Fold>
      {files.slice(0, FILES_SHOWN).map((file) => (
        <EditedFile key={file.path} file={file} />
      ))}
      {files.length > FILES_SHOWN && (
        <p className="text-xs/5 text-muted">and {files.length - FILES_SHOWN} more files</p>
      )}
    </>
  );
}

function EditedFile({ file: { path, added, removed } }: { file: FileEdit }) {
  return (
    <p className="flex items-center gap-2 text-xs/5 text-muted">
      <FilePen /> <code className="truncate">{path}</code> <LineCounts added={added ?? 0} deleted={removed ?? 0} />
    </p>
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
