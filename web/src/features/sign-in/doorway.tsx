import type { ComponentProps, ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Logo } from '../../ui/logo';
import { Loading } from '../../ui/states';

/** One narrow column, for a screen with no top bar. */
export function Doorway({ title, lead, children }: { title: string; lead?: ReactNode; children: ReactNode }) {
  return (
    <main className="flex-1 overflow-y-auto px-6 pt-[14vh] pb-10">
      <title>{title}</title>
      <div className="mx-auto flex max-w-80 flex-col gap-5">
        <div className="flex flex-col items-center gap-1.5 text-center text-balance">
          <Logo className="mb-2 size-7" />
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {lead && <p className="text-muted">{lead}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}

export function WideButton(props: ComponentProps<typeof Button>) {
  return <Button className="h-9! w-full text-sm!" {...props} />;
}

export function Or() {
  return (
    <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
      or
    </p>
  );
}

interface UnreadyProps {
  title: string;
  reply: { refusal?: string; isFinal?: boolean } | undefined;
  retry: () => void;
}

/** While a screen waits for the server, or after it has been turned away. */
export function Unready({ title, reply, retry }: UnreadyProps) {
  if (!reply) {
    return (
      <main className="flex flex-1">
        <title>Sluice</title>
        <Loading what="Sluice" />
      </main>
    );
  }
  return (
    <Doorway title={title} lead={<span role="alert">{reply.refusal}</span>}>
      {reply.isFinal ? (
        <WideButton onClick={() => location.assign('/')}>Go to Sluice</WideButton>
      ) : (
        <WideButton onClick={retry}>Try again</WideButton>
      )}
    </Doorway>
  );
}
