import { memo, useState } from 'react';
import { counted } from '../../ui/counted';
import { spotOf, type Line, type Pair, type Side } from './lines';
import { usePainter } from './syntax';
import { Spelled } from '../../ui/spelled';
import { changedWords, piecesOf } from './words';

const FIRST_CHARACTERS = 1000;
const MORE_CHARACTERS = 20_000;

const WASHES = { ' ': '', '+': 'bg-added', '-': 'bg-removed' };
const PLUS =
  "after:absolute after:top-0.5 after:-right-4.5 after:hidden after:size-4 after:rounded after:bg-ink after:text-sm/4 after:text-page after:content-['+'] group-hover/line:after:block focus-visible:after:block";
const CODE = 'font-mono text-xs/5';

interface Props {
  path: string;
  /** Left out for somebody who cannot comment. */
  onComment?: (path: string, line: Line) => void;
}

export const UnifiedLine = memo(function UnifiedLine(props: Props & { line: Line }) {
  return <Half {...props} sides={['old', 'new']} />;
});

export const SplitLine = memo(function SplitLine({ pair: [old, now], ...props }: Props & { pair: Pair }) {
  return (
    <div className="grid grid-cols-2 divide-x">
      {old ? <Half {...props} line={old} sides={['old']} /> : <div className="bg-sunken" />}
      {now ? <Half {...props} line={now} sides={['new']} /> : <div className="bg-sunken" />}
    </div>
  );
});

function Half({ path, line, sides, onComment }: Props & { line: Line; sides: Side[] }) {
  const spot = spotOf(line);
  // A phone has room for one number.
  const numbers = sides.map((side) => (
    <span key={side} className={`w-11 pr-1.5 text-right ${side === spot.side ? '' : 'max-md:hidden'}`}>
      {line[side]}
    </span>
  ));
  const gutter = 'relative flex shrink-0 items-start whitespace-nowrap text-muted select-none';
  return (
    <div className={`group/line flex ${CODE} ${WASHES[line.mark]}`}>
      {onComment ? (
        <button
          type="button"
          aria-label={`Comment on ${spot.side === 'old' ? 'removed ' : ''}line ${spot.line} of ${path}`}
          className={`${gutter} cursor-pointer -outline-offset-2! hover:text-ink ${PLUS}`}
          onClick={() => onComment(path, line)}
        >
          {numbers}
        </button>
      ) : (
        <span className={gutter}>{numbers}</span>
      )}
      <span className="w-5 shrink-0 text-center text-muted select-none">{line.mark === '-' ? '−' : line.mark}</span>
      <Code path={path} line={line} />
    </div>
  );
}

function Code({ path, line }: { path: string; line: Line }) {
  const paint = usePainter(path);
  const [room, setRoom] = useState(FIRST_CHARACTERS);
  const rest = line.text.length - room;
  const pieces = piecesOf(line.text.slice(0, room), paint?.(line) ?? [], changedWords(line));
  return (
    <span className="min-w-0 flex-1 overflow-hidden pr-3 whitespace-pre-wrap [tab-size:4]">
      {pieces.map(({ text, className }, index) =>
        className ? (
          <span key={index} className={className}>
            <Spelled text={text} />
          </span>
        ) : (
          <Spelled key={index} text={text} />
        ),
      )}
      {rest > 0 && (
        <button
          type="button"
          className="ml-1 cursor-pointer rounded border bg-raised px-1.5 font-sans"
          onClick={() => setRoom(room + MORE_CHARACTERS)}
        >
          … {counted(rest, 'more character')}
        </button>
      )}
      {line.endsInReturn && line.mark !== ' ' && <Ending>CRLF</Ending>}
      {line.lacksNewline && <Ending>no newline at the end</Ending>}
    </span>
  );
}

function Ending({ children }: { children: string }) {
  return <span className="ml-2 font-sans text-[10px]/3 whitespace-nowrap text-muted select-none">{children}</span>;
}
