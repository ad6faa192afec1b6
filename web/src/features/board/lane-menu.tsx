import { useCommands } from '../../ui/commands';
import { Menu } from '../../ui/menu';
import type { LaneCards } from './lane-cards';

/** For a board whose lanes do not all fit the screen. */
export function LaneMenu({ lanes }: { lanes: LaneCards[] }) {
  const show = (place: number) => () =>
    document.querySelectorAll('main [data-scrolls] > section')[place]?.scrollIntoView({ inline: 'center' });
  useCommands(
    'Lanes',
    lanes.map(({ name }, place) => ({ label: `Go to ${name}`, run: show(place) })),
  );
  const items = lanes.map(({ name, count }, place) => ({
    label: `${name} · ${count.toLocaleString('en')}`,
    onSelect: show(place),
  }));
  return (
    <Menu look="quiet" items={items}>
      {lanes.length} lanes
    </Menu>
  );
}
