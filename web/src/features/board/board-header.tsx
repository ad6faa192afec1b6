import type { ReactNode } from 'react';
import { Tag } from '../../ui/stamps';
import { rightsOn, type BoardSummary } from '../workspace/viewer';

const SCRIPTED_AGENT = 'scripted-demo';

export function BoardHeader({ board, children }: { board: BoardSummary; children: ReactNode }) {
  const { key, agent, manual } = board;
  return (
    <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
      <h1 className="sr-only">{key}</h1>
      {agent === SCRIPTED_AGENT ? (
        <Tag>Scripted agent: it follows a script, and no model runs</Tag>
      ) : (
        <Tag>{agent ? `Agent: ${agent}` : 'No agent'}</Tag>
      )}
      {manual && <Tag>Manual: nothing moves by itself</Tag>}
      {rightsOn(board).readOnly && <Tag>Read-only</Tag>}
      <div className="ml-auto flex">{children}</div>
    </div>
  );
}
