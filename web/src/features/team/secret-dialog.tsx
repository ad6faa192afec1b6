import { Check, Copy } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';

const LOOPBACK_LINK = /^http:\/\/(127\.|localhost\b|\[::1\])/;

interface Props {
  title: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
}

/** A link or a token that the server will never show again. */
export function SecretDialog({ title, secret, onClose, children }: Props) {
  const [copy, setCopy] = useState<'done' | 'failed'>();
  const shown = useRef<HTMLElement>(null);

  async function copySecret() {
    try {
      await navigator.clipboard.writeText(secret);
      setCopy('done');
    } catch {
      // A page served over plain HTTP has no clipboard.
      if (shown.current) getSelection()?.selectAllChildren(shown.current);
      setCopy('failed');
    }
  }
  return (
    <Dialog title={title} firm onClose={onClose}>
      <p className="text-muted">{children}</p>
      <code ref={shown} className="my-3 block rounded-md border bg-sunken px-3 py-2 text-xs/5 break-all select-all">
        {secret}
      </code>
      {LOOPBACK_LINK.test(secret) && (
        <p className="mb-3 text-xs text-muted">
          This address works only on the server’s own machine. For one that others can open, set SLUICE_PUBLIC_URL.
        </p>
      )}
      <div className="flex items-center justify-end gap-2">
        <p role="status" className="mr-auto text-xs text-muted">
          {copy === 'failed' ? 'The browser would not copy it. It is selected for you.' : 'It is shown only this once.'}
        </p>
        <Button look="primary" onClick={() => void copySecret()}>
          {copy === 'done' ? <Check /> : <Copy />} {copy === 'done' ? 'Copied' : 'Copy'}
        </Button>
        <Button onClick={onClose}>Done</Button>
      </div>
    </Dialog>
  );
}
