import type { ComponentProps } from 'react';
import { PlaceLink, usePlace } from '../../ui/place';
import type { FigureName } from './words';

/** A figure, or one of its rows, or one point of that. The address holds it while its cards are listed. */
export interface Selection {
  figure: FigureName;
  name?: string;
  on?: string;
  /** The repository of a file. */
  in?: string;
}

export const NO_SELECTION = { figure: undefined, name: undefined, on: undefined, in: undefined, after: undefined };

export function CardsLink({ of, ...link }: { of: Selection } & ComponentProps<'a'>) {
  const place = usePlace();
  const isOpen = (['figure', 'name', 'on', 'in'] as const).every((part) => place[part] === of[part]);
  return <PlaceLink to={{ ...place, ...NO_SELECTION, ...of }} aria-current={isOpen || undefined} {...link} />;
}
