import type { ReactNode } from 'react';
import { Button } from './button';
import { Menu } from './menu';

export function Toggle({ isOn = false, ...props }: { isOn?: boolean; onClick: () => void; children: ReactNode }) {
  return <Button look="quiet" aria-pressed={isOn} className={isOn ? ON : ''} {...props} />;
}

const ON = 'bg-ink/8 text-ink!';

interface MenuProps {
  name: string;
  options: { value: string; label: string; icon?: ReactNode }[];
  chosen?: string[];
  onChange: (chosen: string[]) => void;
}

export function FilterMenu({ name, options, chosen = [], onChange }: MenuProps) {
  if (options.length === 0) return null;
  const items = options.map(({ value, ...option }) => {
    const checked = chosen.includes(value);
    const onSelect = () => onChange(checked ? chosen.filter((other) => other !== value) : [...chosen, value]);
    return { ...option, checked, onSelect };
  });
  const names = items.filter(({ checked }) => checked).map(({ label }) => label);
  return (
    <Menu look="quiet" items={items} className={chosen.length > 0 ? ON : ''}>
      <span className="max-w-40 truncate">{names.length > 0 ? `${name}: ${names.join(', ')}` : name}</span>
    </Menu>
  );
}
