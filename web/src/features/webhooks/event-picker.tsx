import { useState } from 'react';
import { Labelled, Select } from '../../ui/form';
import type { EventType } from './operations';

const PRESETS = [
  { value: 'card.needs_person', label: 'When a card needs a person' },
  { value: '*', label: 'All events' },
];
const USUAL = { value: '', label: 'The usual ones for the format' };
const CHOSEN = { value: 'chosen', label: 'Choose…' };

const presetOf = (events: string[]) => PRESETS.find(({ value }) => value === events.join());

export const summaryOf = (events: string[]) =>
  presetOf(events)?.label ??
  (events.length > 3 ? `${events.slice(0, 2).join(', ')} and ${events.length - 2} more` : events.join(', '));

const familyOf = (type: string) => type.replace(/\..*/, '.*');

interface Props {
  types: EventType[];
  /** Undefined leaves it to the server. */
  chosen: string[] | undefined;
  onChoose: (events: string[] | undefined) => void;
}

export function EventPicker({ types, chosen, onChoose }: Props) {
  const [mode, setMode] = useState(chosen ? (presetOf(chosen) ?? CHOSEN).value : USUAL.value);
  const [options] = useState([...(chosen ? [] : [USUAL]), ...PRESETS, CHOSEN]);
  const families = [...new Set(types.map(({ type }) => familyOf(type)))];
  const ticked = chosen?.includes('*') ? families : (chosen ?? []);

  function choose(next: string) {
    setMode(next);
    if (next === CHOSEN.value) onChoose(ticked);
    else onChoose(next ? [next] : undefined);
  }
  const toggle = (choice: string) =>
    onChoose(ticked.includes(choice) ? ticked.filter((one) => one !== choice) : [...ticked, choice]);
  const box = (choice: string, when?: string) => {
    const isImplied = choice !== familyOf(choice) && ticked.includes(familyOf(choice));
    return (
      <label
        key={choice}
        title={when}
        className={`flex items-center gap-2 py-0.5 pointer-coarse:py-1.5 ${when ? 'pl-5' : 'font-semibold'}`}
      >
        <input
          type="checkbox"
          className="accent-ink"
          checked={isImplied || ticked.includes(choice)}
          disabled={isImplied}
          onChange={() => toggle(choice)}
        />
        <code className="text-xs">{choice}</code>
      </label>
    );
  };
  return (
    <>
      <Labelled
        label="Events"
        hint={!mode && 'Slack and WeCom hear when a card needs a person. Any other URL hears everything.'}
      >
        <Select label="Events" options={options} value={mode} onText={choose} />
      </Labelled>
      {mode === CHOSEN.value && (
        <div role="group" aria-label="Types of event" className="max-h-48 overflow-y-auto rounded-md border px-3 py-2">
          {families.map((family) => (
            <div key={family} className="grid not-first:mt-2 sm:grid-cols-2 sm:*:first:col-span-2">
              {box(family)}
              {types.filter(({ type }) => familyOf(type) === family).map(({ type, when }) => box(type, when))}
            </div>
          ))}
        </div>
      )}
    </>
  );
}
