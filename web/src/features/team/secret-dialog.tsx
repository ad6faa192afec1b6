import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { CopyButton, NOT_COPIED, useCopy } from '../../ui/copy';
import { Dialog } from '../../ui/dialog';

const LOOPBACK_LINK = /^(SLUICE_URL='?)?http:\/\/(127\.|localhost\b|\[::1\])/;

interface Props {
  title: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
}

/** A link or a token that the server will never show again. */
export function SecretDialog({ title, secret, onClose, children }: Props) {
  const { state, shown, copy } = useCopy(secret);
  return (
    <Dialog title={title} firm onClose={onClose}>
      <p className="text-muted">{children}</p>
      <code ref={shown} className="my-3 block rounded-md border bg-sunken px-3 py-2 text-xs/5 select-all">
        {secret}
      </code>
      {LOOPBACK_LINK.test(secret) && (
        <p className="mb-3 text-xs text-muted">
          This address works only on the server’s own machine. For one that others can open, set SLUICE_PUBLIC_URL.
        </p>
      )}
      <div className="flex items-center justify-end gap-2">
        <p role="status" className="mr-auto text-xs text-muted">
          {state === 'failed' ? NOT_COPIED : 'It is shown only this once.'}
        </p>
        <CopyButton look="primary" isDone={state === 'done'} onCopy={copy} />
        <Button onClick={onClose}>Done</Button>
      </div>
    </Dialog>
  );
}
