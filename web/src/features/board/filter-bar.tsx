import { Archive, CircleAlert, X } from 'lucide-react';
import { useRef } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { FilterMenu, Toggle } from '../../ui/filters';
import { useViewer, type BoardSummary } from '../workspace/viewer';
import { isNarrow, NOBODY, showOnly, type Filter } from './filters';
import { PRIORITIES } from './priority';

export function FilterBar({ board, labels, filter }: { board: BoardSummary; labels: string[]; filter: Filter }) {
  const { me } = useViewer();
  const ref = useRef<HTMLDivElement>(null);
  const change = (part: Filter) => showOnly({ ...filter, ...part });
  const toggleNeeds = () => change({ needsPerson: !filter.needsPerson });
  const toggleArchived = () => change({ archived: !filter.archived });
  useCommands('Board', [
    { label: 'Go to the filters', key: 'f', run: () => ref.current?.querySelector('button')?.focus() },
    !filter.needsPerson && { label: 'Show only what needs a person', run: toggleNeeds },
    filter.assignee !== me.id && { label: 'Show only my cards', run: () => change({ assignee: me.id }) },
    !filter.archived && { label: 'Show the archived cards', run: toggleArchived },
    isNarrow(filter) && { label: 'Clear the filters', run: () => showOnly({}) },
  ]);

  const people = [...board.people, { id: NOBODY, name: 'Nobody' }];
  return (
    <div
      ref={ref}
      role="group"
      aria-label="Filters"
      className="flex items-center gap-0.5 max-md:order-1 max-md:-m-1 max-md:w-full max-md:overflow-x-auto max-md:p-1"
    >
      <Toggle isOn={filter.needsPerson} onClick={toggleNeeds}>
        <CircleAlert /> Needs a person
      </Toggle>
      <FilterMenu
        name="Assignee"
        options={people.map(({ id, name }) => ({ value: id, label: name }))}
        chosen={filter.assignee ? [filter.assignee] : []}
        onChange={(ids) => change({ assignee: ids.at(-1) })}
      />
      <FilterMenu
        name="Label"
        options={[...new Set([...labels, ...(filter.labels ?? [])])].map((value) => ({ value, label: value }))}
        chosen={filter.labels}
        onChange={(chosen) => change({ labels: chosen })}
      />
      <FilterMenu
        name="Priority"
        options={PRIORITIES}
        chosen={filter.priorities}
        onChange={(priorities) => change({ priorities })}
      />
      {board.repositories.length > 1 && (
        <FilterMenu
          name="Repository"
          options={board.repositories.map(({ name }) => ({ value: name, label: name }))}
          chosen={filter.repository ? [filter.repository] : []}
          onChange={(names) => change({ repository: names.at(-1) })}
        />
      )}
      <Toggle isOn={filter.archived} onClick={toggleArchived}>
        <Archive /> Archived
      </Toggle>
      {isNarrow(filter) && (
        <Button look="quiet" onClick={() => showOnly({})}>
          <X /> Clear
        </Button>
      )}
    </div>
  );
}
