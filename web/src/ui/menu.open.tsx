import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { Fragment, type ReactElement } from 'react';
import type { MenuItem } from './menu';

const ITEM =
  'flex cursor-pointer items-center gap-2 rounded-md px-2 py-1 outline-none data-highlighted:bg-ink/6 pointer-coarse:py-2';

export function OpenMenu({ trigger, items }: { trigger: ReactElement; items: MenuItem[] }) {
  return (
    <DropdownMenu.Root modal={false} defaultOpen>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-20 max-h-80 max-w-72 min-w-40 overflow-y-auto rounded-lg border bg-raised p-1 shadow-lg outline-none"
        >
          {items.map(({ label, icon, checked, apart, phoneOnly, onSelect }, index) => (
            <Fragment key={index}>
              {apart && index > 0 && <DropdownMenu.Separator className="-mx-1 my-1 border-t" />}
              {checked === undefined ? (
                <DropdownMenu.Item onSelect={onSelect} className={`${ITEM} ${phoneOnly ? 'sm:hidden' : ''}`}>
                  {icon} {label}
                </DropdownMenu.Item>
              ) : (
                <DropdownMenu.CheckboxItem checked={checked} onSelect={onSelect} className={ITEM}>
                  {icon} {label} {checked && <Check className="ml-auto" />}
                </DropdownMenu.CheckboxItem>
              )}
            </Fragment>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
