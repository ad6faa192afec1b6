import { Check, Copy } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Form, useAction } from '../../ui/form';
import { Alert } from '../../ui/states';

interface AskProps {
  title: string;
  action: string;
  /** Answers why it was refused, or undefined. */
  submit: () => Promise<string | undefined>;
  onClose: () => void;
  children: ReactNode;
}

/** A short form, or only a warning to agree to. */
export function AskDialog({ title, action, submit, onClose, children }: AskProps) {
  const { busy, refusal, run } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => run(submit)}>
        <div className="flex flex-col gap-3">{children}</div>
        <Alert message={refusal} />
        <div className="mt-2 flex justify-end gap-2">
          <Button look="quiet" onClick={onClose}>
            Cancel
          </Button>
          <Button look="primary" type="submit" aria-busy={busy}>
            {action}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

const LOOPBACK_LINK = /^http:\/\/(127\.|localhost\b|\[::1\])/;

interface SecretProps {
  title: string;
  secret: string;
  onClose: () => void;
  children: ReactNode;
}

/** A link or a token that the server will never show again. */
export function SecretDialog({ title, secret, onClose, children }: SecretProps) {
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
    <Dialog title={title} onClose={onClose}>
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
