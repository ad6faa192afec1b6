import { Command } from 'cmdk';
import { Check } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { OpenDialog } from './dialog.open';

export interface Option {
  label: string;
  icon?: ReactNode;
  hint?: string;
  checked?: boolean;
  onSelect: () => void;
}

export const OPTION_CLASS =
  'flex cursor-pointer items-center gap-2 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-ink/6 pointer-coarse:py-2.5';

/** One choice from a list that narrows as one types. It is for a key or a command, which has no button to hang a menu on. */
export function Picker({ title, options, onClose }: { title: string; options: Option[]; onClose: () => void }) {
  const [text, setText] = useState('');
  const chosen = useRef<Option>(undefined);
  function choose(option: Option) {
    chosen.current = option;
    onClose();
  }
  return (
    <OpenDialog title={title} bare onClose={onClose} onClosed={() => chosen.current?.onSelect()}>
      <Command label={title} shouldFilter={false} loop vimBindings={false}>
        <Command.Input
          value={text}
          onValueChange={setText}
          placeholder={`${title}…`}
          className="h-11 w-full border-b px-4 outline-none placeholder:text-muted pointer-coarse:text-base"
        />
        <Command.List className="max-h-80 scroll-py-1.5 overflow-y-auto p-1.5">
          <Command.Empty className="p-4 text-center text-muted">Nothing matches.</Command.Empty>
          {options.map(
            (option, index) =>
              option.label.toLowerCase().includes(text.trim().toLowerCase()) && (
                <Command.Item
                  key={index}
                  value={String(index)}
                  onSelect={() => choose(option)}
                  className={OPTION_CLASS}
                >
                  <span aria-hidden className="flex text-muted empty:hidden">
                    {option.icon}
                  </span>
                  <span className="flex-1 truncate">{option.label}</span>{' '}
                  <span className="truncate text-xs text-muted">{option.hint}</span>
                  {option.checked && <Check role="img" aria-hidden={false} aria-label="present choice" />}
                </Command.Item>
              ),
          )}
        </Command.List>
      </Command>
    </OpenDialog>
  );
}
