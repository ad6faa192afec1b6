import { DropdownMenu } from 'radix-ui';
import type { ComponentProps } from 'react';
import { Button } from './button';
import { Icon } from './icon';

type Props = ComponentProps<typeof Button> & { items: { label: string; onSelect: () => void }[] };

export function Menu({ items, children, ...button }: Props) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button {...button}>
          {children} <Icon name="down" className="-mr-1 text-muted" />
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          className="z-20 max-h-80 min-w-36 overflow-y-auto rounded-lg border bg-raised p-1 shadow-lg outline-none"
        >
          {items.map(({ label, onSelect }) => (
            <DropdownMenu.Item
              key={label}
              onSelect={onSelect}
              className="cursor-pointer rounded-md px-2 py-1 outline-none data-highlighted:bg-ink/6"
            >
              {label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
