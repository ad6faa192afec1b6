import { useId, useRef, useState, type ComponentProps, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { TextArea } from '../../ui/form';
import { isComposing } from '../../ui/keys';
import { Avatar } from '../../ui/stamps';
import { mentionAt } from './mention';

type Props = ComponentProps<typeof TextArea> & { people: { id: string; name: string }[] };

/** A text area that offers names after an `@`. */
export function MentionArea({ people, value, onText, ...field }: Props) {
  const listId = useId();
  const area = useRef<HTMLTextAreaElement>(null);
  // Only typing opens the list, so it stays shut after a choice, an Escape or a click elsewhere.
  const [caret, setCaret] = useState<number>();
  const [steps, setSteps] = useState(0);
  const mention = caret === undefined ? undefined : mentionAt(value, caret, people);
  const active = mention?.offered.at(steps % mention.offered.length);

  function choose(name: string) {
    if (!mention) return;
    const before = `${value.slice(0, mention.start)}@${name} `;
    flushSync(() => {
      onText(before + value.slice(caret));
      setCaret(undefined);
    });
    area.current?.setSelectionRange(before.length, before.length);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (!active || isComposing(event.nativeEvent) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') setSteps(steps + (event.key === 'ArrowDown' ? 1 : -1));
    else if (event.key === 'Enter' || event.key === 'Tab') choose(active.name);
    else if (event.key === 'Escape') setCaret(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div className="relative flex">
      <TextArea
        {...field}
        ref={area}
        value={value}
        aria-autocomplete={people.length > 0 ? 'list' : undefined}
        aria-controls={mention && listId}
        aria-activedescendant={active && `${listId}${active.id}`}
        onText={(text) => {
          onText(text);
          setCaret(area.current?.selectionStart);
          setSteps(0);
        }}
        onSelect={({ currentTarget }) => setCaret((last) => (last === currentTarget.selectionStart ? last : undefined))}
        onBlur={() => setCaret(undefined)}
        onKeyDownCapture={onKeyDown}
      />
      {mention && (
        <ul
          id={listId}
          role="listbox"
          aria-label="People"
          className="absolute top-full left-0 z-10 mt-1 w-56 rounded-lg border bg-raised p-1 shadow-lg"
        >
          {mention.offered.map((person) => (
            <li
              key={person.id}
              id={`${listId}${person.id}`}
              role="option"
              aria-selected={person === active}
              className="flex cursor-pointer items-center gap-2 rounded-md px-2 py-1 hover:bg-ink/4 aria-selected:bg-ink/6 pointer-coarse:py-2"
              // The text area keeps the focus.
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => choose(person.name)}
            >
              <span aria-hidden className="flex">
                <Avatar name={person.name} />
              </span>{' '}
              <span className="truncate">{person.name}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
