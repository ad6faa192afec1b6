import type { ReactNode } from 'react';
import { Icon } from '../../ui/icon';
import { Menu } from '../../ui/menu';
import { goTo } from '../../ui/place';
import { Tag } from '../../ui/stamps';

const SCRIPTED_AGENT = 'scripted-demo';

export interface BoardSettings {
  key: string;
  agent: string | null;
  manual: boolean;
}

interface Props {
  board: BoardSettings;
  boardKeys: string[];
  readOnly: boolean;
  children: ReactNode;
}

export function BoardHeader({ board: { key, agent, manual }, boardKeys, readOnly, children }: Props) {
  const boards = boardKeys.map((board) => ({ label: board, onSelect: () => goTo({ board }) }));
  return (
    <header className="flex min-h-11 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
      <Icon name="sluice" />
      <span className="text-muted">Sluice</span>
      <span aria-hidden className="text-edge">
        /
      </span>
      <h1 className="mr-1 font-semibold">
        {boards.length > 1 ? (
          <Menu items={boards} look="quiet" title="Switch board" className="-mx-1.5">
            <span className="text-sm font-semibold text-ink">{key}</span>
          </Menu>
        ) : (
          key
        )}
      </h1>
      {agent === SCRIPTED_AGENT ? (
        <Tag>Scripted agent: it follows a script, and no model runs</Tag>
      ) : (
        <Tag>{agent ? `Agent: ${agent}` : 'No agent'}</Tag>
      )}
      {manual && <Tag>Manual: nothing moves by itself</Tag>}
      {readOnly && <Tag>Read-only</Tag>}
      <div className="ml-auto flex">{children}</div>
    </header>
  );
}
