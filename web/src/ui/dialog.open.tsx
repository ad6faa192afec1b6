import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { isComposing } from './keys';

export function OpenDialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-20 bg-[#000]/35" />
        <Radix.Content
          aria-describedby={undefined}
          onEscapeKeyDown={(event) => {
            if (isComposing(event)) event.preventDefault();
          }}
          // Radix returns the focus only to a trigger of its own, and a shortcut or a drop has none.
          onCloseAutoFocus={() => {
            if (opener instanceof HTMLElement) opener.focus();
          }}
          className="fixed top-[16vh] left-1/2 z-20 max-h-[80vh] w-[min(34rem,calc(100vw-2rem))] -translate-x-1/2 overflow-y-auto rounded-xl border bg-raised p-4 shadow-2xl outline-none"
        >
          <Radix.Title className="mb-3 font-semibold">{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
