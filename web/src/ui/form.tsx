import { ChevronDown } from 'lucide-react';
import { useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import { isComposing } from './keys';

/** Tracks a request that answers with why it was refused, or with undefined. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<string>();

  function run(send: () => Promise<string | undefined>, onDone?: () => void) {
    if (busy) return;
    setBusy(true);
    setRefusal(undefined);
    void send().then((why) => {
      setBusy(false);
      setRefusal(why);
      if (why === undefined) onDone?.();
    });
  }
  return { busy, refusal, run };
}

/** Enter submits from an input, and Ctrl or ⌘ with Enter from anywhere. An input method's Enter never does. */
export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }) {
  function onKeyDown(event: KeyboardEvent<HTMLFormElement>) {
    if (event.key !== 'Enter') return;
    const inInput = event.target instanceof HTMLInputElement;
    if (!inInput && !event.metaKey && !event.ctrlKey) return;
    event.preventDefault();
    if (!isComposing(event.nativeEvent)) event.currentTarget.requestSubmit();
  }
  return (
    <form
      className="flex flex-col gap-2"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

// A phone zooms in on a field whose text is under 16 pixels.
const FIELD =
  'w-full rounded-md border bg-raised px-2.5 py-1.5 outline-none placeholder:text-muted focus:border-muted pointer-coarse:text-base';

type FieldProps = { label: string; value: string; onText: (text: string) => void };

export function TextInput({ label, onText, ...props }: FieldProps & ComponentProps<'input'>) {
  return (
    <input
      aria-label={label}
      autoComplete="off"
      className={FIELD}
      onChange={(event) => onText(event.target.value)}
      {...props}
    />
  );
}

export function TextArea({ label, onText, ...props }: FieldProps & ComponentProps<'textarea'>) {
  return (
    <textarea
      aria-label={label}
      rows={2}
      className={`${FIELD} resize-y`}
      onChange={(event) => onText(event.target.value)}
      // The first Escape only leaves the field, so that one stray key does not close a panel on a draft.
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || isComposing(event.nativeEvent)) return;
        event.currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true });
      }}
      {...props}
    />
  );
}

type SelectProps = FieldProps & ComponentProps<'select'> & { options: { value: string; label: string }[] };

export function Select({ label, onText, options, ...props }: SelectProps) {
  return (
    <span className="relative flex min-w-0 items-center">
      <select
        aria-label={label}
        className={`${FIELD} appearance-none truncate pr-8`}
        onChange={(event) => onText(event.target.value)}
        {...props}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2.5 text-muted" />
    </span>
  );
}

/** Shows a field's label above it, where a placeholder is not enough. */
export function Labelled({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <label className="flex min-w-0 flex-col gap-1">
      <span className="text-xs font-medium">{label}</span>
      {children}
      {hint && <span className="text-xs text-muted">{hint}</span>}
    </label>
  );
}
