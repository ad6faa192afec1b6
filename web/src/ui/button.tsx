import type { ComponentProps } from 'react';

const LOOKS = {
  primary: 'bg-ink text-page hover:bg-ink/85',
  accent: 'bg-accent text-page hover:bg-[color-mix(in_srgb,var(--color-accent),var(--color-ink)_15%)]',
  plain: 'border bg-raised hover:border-edge',
  quiet: 'text-muted hover:bg-ink/6 hover:text-ink',
};

export type Look = keyof typeof LOOKS;

export const buttonClass = (look: Look) =>
  `inline-flex h-7 shrink-0 cursor-pointer items-center justify-center gap-1.5 rounded-md px-2.5 text-xs font-medium whitespace-nowrap disabled:pointer-events-none disabled:opacity-50 pointer-coarse:h-9 ${LOOKS[look]}`;

/** On a phone, a decision is a button that a thumb cannot miss. */
export const THUMB_SIZED = 'max-sm:h-11! max-sm:w-full max-sm:shrink max-sm:text-sm';

export function Button({ look = 'plain', className = '', ...props }: ComponentProps<'button'> & { look?: Look }) {
  return <button type="button" className={`${buttonClass(look)} ${className}`} {...props} />;
}
