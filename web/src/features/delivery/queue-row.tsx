import type { ReactNode } from 'react';
import { boardOf, PlaceLink } from '../../ui/place';
import type { Entry } from './queue.operations';

interface Props {
  card: Entry;
  icon: ReactNode;
  detail: ReactNode;
  /** Its stamps and controls, at the end of the row. */
  children?: ReactNode;
}

export function QueueRow({ card: { id, title, repository }, icon, detail, children }: Props) {
  return (
    <li aria-label={id} className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-3.5 py-2.5">
      <span className="flex h-5 w-3.5 items-center justify-center text-xs whitespace-nowrap text-muted tabular-nums">
        {icon}
      </span>
      <div className="min-w-0 flex-1 basis-48">
        <PlaceLink
          data-row={id}
          to={{ board: boardOf(id), card: id }}
          title={title}
          className="line-clamp-2 w-fit scroll-my-16 rounded-xs decoration-edge underline-offset-2 hover:underline"
        >
          <span className="mr-1 text-xs text-muted tabular-nums">
            {id}
            {repository && ` ${repository}`}
          </span>{' '}
          <span className="font-medium">{title}</span>
        </PlaceLink>
        <div className="text-xs/5 whitespace-pre-wrap text-muted">{detail}</div>
      </div>
      {children && <div className="ml-auto flex flex-wrap items-center gap-2 self-center empty:hidden">{children}</div>}
    </li>
  );
}
