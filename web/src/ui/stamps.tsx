export function Commit({ sha }: { sha: string }) {
  return (
    <code title={sha} className="shrink-0 rounded bg-ink/6 px-1 py-px text-[11px]/4 font-normal text-muted">
      {sha.slice(0, 7)}
    </code>
  );
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export function Time({ at }: { at: string }) {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  return (
    <time
      dateTime={at}
      title={date.toLocaleString()}
      className="shrink-0 text-xs whitespace-nowrap text-muted tabular-nums"
    >
      {(isToday ? TIME : DAY).format(date)}
    </time>
  );
}

export function Tag({ children }: { children: string }) {
  return <span className="rounded-full border px-2 py-px text-xs font-normal text-muted">{children}</span>;
}

const LETTERS = new Intl.Segmenter();

export function Avatar({ name }: { name: string }) {
  return (
    <span
      role="img"
      aria-label={name}
      title={name}
      className="inline-flex size-5 shrink-0 items-center justify-center rounded-full bg-ink/10 text-[10px] font-semibold text-ink uppercase"
    >
      {LETTERS.segment(name).containing(0)?.segment}
    </span>
  );
}

/** A key's cap. Unless it is `spoken`, it is only a hint, which a screen reader or a touch screen has no use for. */
export function Key({ spoken = false, children }: { spoken?: boolean; children: string }) {
  return (
    <kbd
      aria-hidden={!spoken}
      className={`min-w-4.5 rounded border px-1 text-center font-sans text-[11px]/4 font-normal text-muted ${spoken ? '' : 'pointer-coarse:hidden'}`}
    >
      {children}
    </kbd>
  );
}
