import { X } from 'lucide-react';
import { useRef } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { FilterMenu, Toggle } from '../../ui/filters';
import { stepBy } from '../../ui/step-by';
import { SearchBox } from '../board/search-box';
import { clearFilters, isNarrow, narrow } from './filters';
import type { Filter, Found } from './sessions.operations';
import { STATES, WAITING } from './states';
import { projectOf } from './words';

const WHOSE = [
  { value: 'mine', label: 'Mine' },
  { value: 'shared', label: 'Shared with me' },
];

type Counts = Found['states'];

export function SessionFilters({
  filter,
  found,
  nameOf,
}: {
  filter: Filter;
  found: Found | undefined;
  nameOf: (tool: string) => string;
}) {
  const { states = [], agents = [], projects = [] } = found ?? {};
  const ref = useRef<HTMLDivElement>(null);
  useCommands('Sessions', [
    { label: 'Go to the filters', key: 'f', run: () => ref.current?.querySelector('button')?.focus() },
    isNarrow(filter) && { label: 'Clear the filters', run: clearFilters },
  ]);

  const isAmbiguous = (cwd: string) => projects.some(({ name }) => name !== cwd && projectOf(name) === projectOf(cwd));
  const menus = [
    { name: 'Tool', part: 'tool', chosen: filter.agent, options: optionsOf(agents, filter.agent, nameOf) },
    {
      name: 'Project',
      part: 'project',
      chosen: filter.cwd,
      options: optionsOf(projects, filter.cwd, (cwd) => (isAmbiguous(cwd) ? cwd : projectOf(cwd))),
    },
    { name: 'Whose', part: 'whose', chosen: filter.whose, options: WHOSE },
  ];
  return (
    <div ref={ref} className="space-y-2">
      <div role="group" aria-label="States" className="flex flex-wrap gap-0.5">
        {STATES.map(({ id, name }) => {
          const count = states.find((one) => one.name === id)?.count ?? 0;
          const isOn = filter.state === id;
          return (
            <Toggle key={id} isOn={isOn} onClick={() => narrow({ state: isOn ? '' : id })}>
              <span className={id === WAITING && count > 0 ? 'text-accent' : ''}>
                {name} <span className="ml-0.5 font-semibold tabular-nums">{count.toLocaleString('en')}</span>
              </span>
            </Toggle>
          );
        })}
      </div>
      <div role="group" aria-label="Filters" className="flex flex-wrap items-center gap-x-0.5 gap-y-1">
        <SearchBox group="Sessions" label="Search the sessions" onLeave={() => stepBy(1)} />
        {menus.map(({ part, chosen, ...menu }) => (
          <FilterMenu
            key={part}
            {...menu}
            chosen={chosen ? [chosen] : []}
            onChange={(all) => narrow({ [part]: all.at(-1) })}
          />
        ))}
        {isNarrow(filter) && (
          <Button look="quiet" onClick={clearFilters}>
            <X /> Clear
          </Button>
        )}
      </div>
    </div>
  );
}

/** The chosen one stays on offer when nothing has it any more, so that it can be unchosen. */
function optionsOf(counts: Counts, chosen: string | null | undefined, labelOf: (name: string) => string) {
  const all = !chosen || counts.some(({ name }) => name === chosen) ? counts : [{ name: chosen, count: 0 }, ...counts];
  return all
    .filter(({ name }) => name)
    .map(({ name, count }) => ({ value: name, label: `${labelOf(name)} (${count.toLocaleString('en')})` }));
}
