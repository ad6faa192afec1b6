import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { inWords } from '../../ui/outline';
import { Reading } from '../../ui/reading';
import { stretchOf, type Line } from '../review/lines';
import type { Hunk } from '../review/review.operations';
import { changedWords, piecesOf } from '../review/words';
import { PLAN_DIFF } from './plan.operations';

const LINES_AT_ONCE = 200;

export function PlanChanges(range: { cardId: string; from: number; to: number }) {
  return (
    <Reading of={useQuery(PLAN_DIFF, range)} what="the changes">
      {({ planDiff: { changes } }) =>
        changes.length === 0 ? (
          <p className="text-muted">These two are the same.</p>
        ) : (
          changes.map((change) => <SectionChanges key={change.section} {...change} />)
        )
      }
    </Reading>
  );
}

function SectionChanges({ section, hunks }: { section: string; hunks: Hunk[] }) {
  const [room, setRoom] = useState(LINES_AT_ONCE);
  const rows = hunks.flatMap((hunk) => stretchOf(hunk).lines.map((line, at) => ({ line, opensHunk: at === 0 })));
  return (
    <figure aria-label={`Changes to the ${section}`} className="overflow-hidden rounded-md border">
      <figcaption className="bg-sunken px-2.5 py-1 text-xs font-medium">{inWords(section)}</figcaption>
      {rows.slice(0, room).map((row, index) => (
        <ChangedLine key={index} {...row} />
      ))}
      {rows.length > room && (
        <Button className="m-2" onClick={() => setRoom(room + LINES_AT_ONCE)}>
          Show more
        </Button>
      )}
    </figure>
  );
}

const LOOKS = {
  '+': { Tag: 'ins', colour: 'bg-added' },
  '-': { Tag: 'del', colour: 'bg-removed' },
  ' ': { Tag: 'span', colour: 'text-muted' },
} as const;

function ChangedLine({ line, opensHunk }: { line: Line; opensHunk: boolean }) {
  const { Tag, colour } = LOOKS[line.mark];
  return (
    <div className={`flex px-2.5 font-mono text-xs/5 whitespace-pre-wrap ${colour} ${opensHunk ? 'border-t' : ''}`}>
      <span aria-hidden className="w-4 shrink-0 select-none">
        {line.mark}
      </span>
      <Tag className="min-w-0 no-underline">
        {piecesOf(line.text, changedWords(line)).map(({ text, className }, index) => (
          <span key={index} className={className}>
            {text}
          </span>
        ))}
      </Tag>
    </div>
  );
}
