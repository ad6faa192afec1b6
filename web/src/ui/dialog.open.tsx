import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { isComposing } from './keys';

interface Props {
  title: string;
  /** Its content fills it, and only a screen reader hears the title. */
  bare?: boolean;
  /** It holds what closing would lose, so a stray click beside it does nothing. */
  firm?: boolean;
  /** It takes most of the screen, for a picture. */
  wide?: boolean;
  onClose: () => void;
  /** Once it is gone, and has given the focus back. */
  onClosed?: () => void;
  children: ReactNode;
}

export function OpenDialog({ title, bare = false, firm = false, wide = false, onClose, onClosed, children }: Props) {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        {/* A press on it would take the focus from a dialog that stays, and free the shortcuts behind. */}
        <Radix.Overlay onMouseDown={(event) => event.preventDefault()} className="fixed inset-0 z-20 bg-[#000]/35" />
        <Radix.Content
          aria-describedby={undefined}
          onEscapeKeyDown={(event) => {
            if (isComposing(event)) event.preventDefault();
          }}
          onInteractOutside={(event) => {
            if (firm) event.preventDefault();
          }}
          // Radix returns the focus only to a trigger of its own, and a shortcut or a drop has none.
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (opener instanceof HTMLElement) opener.focus();
            onClosed?.();
          }}
          className={`fixed left-1/2 z-20 ${wide ? 'top-[4vh] max-h-[92vh] w-[min(80rem,calc(100vw-2rem))]' : 'top-[16vh] max-h-[80vh] w-[min(34rem,calc(100vw-2rem))]'} -translate-x-1/2 overflow-y-auto rounded-xl border bg-raised shadow-2xl outline-none ${bare ? '' : 'p-4'}`}
        >
          <Radix.Title className={bare ? 'sr-only' : 'mb-3 font-semibold'}>{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
