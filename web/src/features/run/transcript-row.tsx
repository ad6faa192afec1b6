import { useDeferredValue } from 'react';
import { Fold } from '../../ui/fold';
import { Markdown, MarkdownPiece } from '../../ui/markdown';
import type { Piece } from '../../ui/markdown-pieces';
import { Output } from '../../ui/output';
import type { Row } from './rows';
import { ToolCalls } from './tool-calls';

const LONGEST_NOTICE = 4000;
const PARSED_AT_ONCE = 1000;

export function TranscriptRow({ row, isLive }: { row: Row; isLive: boolean }) {
  if ('piece' in row) return <Message piece={row.piece} />;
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

/** A long piece is first shown as it was typed, and parsed between keystrokes. In a flood most are gone by then. */
function Message({ piece: { kind, text } }: { piece: Piece }) {
  const parsed = useDeferredValue(text, kind === 'prose' && text.length > PARSED_AT_ONCE ? '' : text);
  return parsed ? <MarkdownPiece kind={kind} text={parsed} /> : <p className="whitespace-pre-wrap">{text.trim()}</p>;
}
