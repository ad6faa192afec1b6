import { Fold } from '../../ui/fold';
import { Markdown, MarkdownPiece } from '../../ui/markdown';
import { Output } from '../../ui/output';
import type { Row } from './rows';
import { ToolCalls } from './tool-calls';

const LONGEST_NOTICE = 4000;

export function TranscriptRow({ row, isLive }: { row: Row; isLive: boolean }) {
  if ('piece' in row) return <MarkdownPiece kind={row.piece.kind} text={row.piece.text} />;
  if ('calls' in row) return <ToolCalls calls={row.calls} isLive={isLive} />;
  const { kind, text } = row;
  if (kind === 'notice' && text.length <= LONGEST_NOTICE) {
    return <p className="border-l-2 pl-3 text-xs/5 whitespace-pre-wrap text-muted">{text}</p>;
  }
  const label = kind === 'thought' ? 'Thinking' : kind === 'prompt' ? 'Prompt' : 'Notice';
  return (
    <Fold summary={<span className="text-xs/5 text-muted">{label}</span>}>
      {kind === 'thought' ? <Markdown text={text} /> : <Output text={text} />}
    </Fold>
  );
}
