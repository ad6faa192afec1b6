import type { ReactNode } from 'react';

interface Props {
  title: string;
  lead?: ReactNode;
  /** A button beside the title. */
  action?: ReactNode;
  children: ReactNode;
}

/** A screen of settings or a list, in one readable column. */
export function Page({ title, lead, action, children }: Props) {
  return (
    <div className="mx-auto flex w-full max-w-3xl flex-col gap-8 px-4 py-6 md:px-8 md:py-9">
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="space-y-1">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          {lead && <p className="text-muted">{lead}</p>}
        </div>
        {action}
      </div>
      {children}
    </div>
  );
}

export function Group({ title, lead, action, children }: Props) {
  return (
    <section aria-label={title} className="space-y-3">
      <div className="flex items-end justify-between gap-3">
        <div>
          <h2 className="font-semibold">{title}</h2>
          {lead && <p className="text-xs/5 text-muted">{lead}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** `empty` says what to do next. */
export function Rows({ empty, children }: { empty?: ReactNode; children: ReactNode[] }) {
  if (children.length === 0)
    return <p className="rounded-lg border border-dashed p-5 text-center text-muted">{empty}</p>;
  return <ul className="divide-y rounded-lg border bg-raised">{children}</ul>;
}

interface RowProps {
  icon?: ReactNode;
  title: ReactNode;
  detail?: ReactNode;
  /** Its controls, at the end of the row. */
  children?: ReactNode;
}

export function Row({ icon, title, detail, children }: RowProps) {
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 px-3.5 py-2.5">
      {icon}
      <div className="min-w-0 flex-1 basis-40">
        <div className="font-medium">{title}</div>
        {detail && <div className="text-xs/5 text-muted">{detail}</div>}
      </div>
      {children && <div className="flex items-center gap-2">{children}</div>}
    </li>
  );
}
