import { ChevronDown } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button';
import { onDemand } from './on-demand';

export interface MenuItem {
  label: string;
  icon?: ReactNode;
  /** Given only if the item is a choice that is either made or not. */
  checked?: boolean;
  /** A line sets it apart from the item before. */
  apart?: boolean;
  /** A wider screen has room for it elsewhere. */
  phoneOnly?: boolean;
  onSelect: () => void;
}

type Props = ComponentProps<typeof Button> & { items: MenuItem[]; chevron?: boolean };

const OpenMenu = onDemand(
  async () => (await import('./menu.open')).OpenMenu,
  ({ trigger }) => trigger,
);

/** Only a button until it is first pressed. */
export function Menu({ items, chevron = true, children, ...button }: Props) {
  const [wasPressed, setPressed] = useState(false);
  const trigger = (
    <Button aria-haspopup="menu" onClick={() => setPressed(true)} {...button}>
      {children} {chevron && <ChevronDown className="-mr-1 text-muted" />}
    </Button>
  );
  return wasPressed ? <OpenMenu trigger={trigger} items={items} /> : trigger;
}
