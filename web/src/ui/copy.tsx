import { Check, Copy } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button, type Look } from './button';

export const NOT_COPIED = 'The browser would not copy it. It is selected for you.';

/** `shown` goes on the element that shows the text. */
export function useCopy(text: string) {
  const [state, setState] = useState<'done' | 'failed'>();
  const shown = useRef<HTMLElement>(null);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setState('done');
    } catch {
      // A page served over plain HTTP has no clipboard.
      if (shown.current) getSelection()?.selectAllChildren(shown.current);
      setState('failed');
    }
  }
  return { state, shown, copy };
}

interface Props {
  isDone: boolean;
  onCopy: () => Promise<void>;
  look?: Look;
}

export function CopyButton({ isDone, onCopy, look }: Props) {
  return (
    <Button look={look} onClick={() => void onCopy()}>
      {isDone ? <Check /> : <Copy />} {isDone ? 'Copied' : 'Copy'}
    </Button>
  );
}
