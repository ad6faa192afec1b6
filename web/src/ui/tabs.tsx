import { Tabs as Radix } from 'radix-ui';
import { useRef, type ReactNode } from 'react';

export interface Tab {
  id: string;
  label: string;
  /** A count or a sign, after the label. */
  note?: ReactNode;
  content: ReactNode;
}

interface Props {
  label: string;
  tabs: Tab[];
  chosen: string;
  onChoose: (id: string) => void;
}

/** The row of tabs stays in view, however far down it stands in its parent. Only the chosen tab's content is mounted. */
export function Tabs({ label, tabs, chosen, onChoose }: Props) {
  const contents = useRef<HTMLDivElement>(null);
  return (
    <Radix.Root value={chosen} className="contents" onValueChange={onChoose}>
      <Radix.List
        aria-label={label}
        className="sticky top-0 bottom-0 z-5 flex gap-4 overflow-x-auto border-y bg-raised px-5"
      >
        {tabs.map(({ id, label: name, note }) => (
          <Radix.Trigger
            key={id}
            value={id}
            onClick={() => contents.current?.scrollIntoView({ block: 'nearest' })}
            className="flex h-9 shrink-0 cursor-pointer items-center gap-1.5 border-y-2 border-transparent text-xs font-medium text-muted -outline-offset-2! hover:text-ink aria-selected:border-b-ink aria-selected:text-ink pointer-coarse:h-11"
          >
            {name} {note && <span className="font-normal text-muted tabular-nums">{note}</span>}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <div ref={contents} className="scroll-mt-9 pointer-coarse:scroll-mt-11">
        {tabs.map(({ id, content }) => (
          <Radix.Content key={id} value={id} className="min-h-72 -outline-offset-2! *:first:border-t-0">
            {content}
          </Radix.Content>
        ))}
      </div>
    </Radix.Root>
  );
}
