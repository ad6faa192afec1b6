import type { ComponentProps } from 'react';
import { buttonClass, type Look } from './button';
import { PlaceLink } from './place';

/** A link that stands among buttons. */
export function LinkButton({ look = 'plain', ...props }: ComponentProps<typeof PlaceLink> & { look?: Look }) {
  return <PlaceLink className={buttonClass(look)} {...props} />;
}
