import { Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { useCommands } from '../../ui/commands';
import { isComposing } from '../../ui/keys';
import { adjustPlace, usePlace } from '../../ui/place';
import { Key } from '../../ui/stamps';

const TYPING_PAUSE_MS = 150;
const LONGEST = 500;

/** `group` heads its command in the palette, and `onLeave` takes the focus to what was found. */
export function SearchBox({ group, label, onLeave }: { group: string; label: string; onLeave: () => void }) {
  const { q = '' } = usePlace();
  const ref = useRef<HTMLInputElement>(null);
  /** What is in the box and not yet in the address. */
  const [typed, setTyped] = useState<string>();
  const [composing, setComposing] = useState(false);
  useCommands(group, [
    {
      label,
      key: '/',
      run: () => {
        ref.current?.focus();
        ref.current?.select();
      },
    },
  ]);

  useEffect(() => {
    if (typed === undefined || composing) return undefined;
    const timer = setTimeout(() => {
      // One search is one step back, however many keys it took.
      adjustPlace({ q: typed, after: undefined }, q && typed ? 'replace' : 'push');
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, composing, q]);

  return (
    <label className="flex h-7 min-w-24 flex-1 items-center gap-1.5 rounded-md border bg-raised pr-1 pl-2 text-muted focus-within:border-muted md:w-48 md:flex-none pointer-coarse:h-9">
      <Search />
      <input
        ref={ref}
        role="searchbox"
        enterKeyHint="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder="Search"
        autoComplete="off"
        maxLength={LONGEST}
        className="w-full min-w-0 text-xs text-ink outline-none placeholder:text-muted pointer-coarse:text-base"
        value={typed ?? q}
        onChange={({ target }) => setTyped(target.value)}
        onCompositionStart={() => setComposing(true)}
        onCompositionEnd={() => setComposing(false)}
        onKeyDown={(event) => {
          if (isComposing(event.nativeEvent) || !['Escape', 'Enter', 'ArrowDown'].includes(event.key)) return;
          event.preventDefault();
          event.currentTarget.blur();
          if (event.key === 'Escape') setTyped('');
          else onLeave();
        }}
      />
      {!(typed ?? q) && <Key>/</Key>}
    </label>
  );
}
