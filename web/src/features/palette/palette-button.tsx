import { Search } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { dialogOnDemand } from '../../ui/dialog';
import { Key } from '../../ui/stamps';
import type { BoardSummary } from '../workspace/viewer';

const Palette = dialogOnDemand(async () => (await import('./palette')).Palette);
const Shortcuts = dialogOnDemand(async () => (await import('./shortcuts')).Shortcuts);

export function PaletteButton({ board }: { board: BoardSummary | undefined }) {
  const [shown, show] = useState<'palette' | 'shortcuts'>();
  const close = () => show(undefined);
  useCommands('Anywhere', [{ label: 'Keyboard shortcuts', key: '?', run: () => show('shortcuts') }]);

  // Unlike a plain key, this one works in a field too.
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== 'k' || !(isApple() ? event.metaKey : event.ctrlKey)) return;
      event.preventDefault();
      show((now) => (now === 'palette' ? undefined : 'palette'));
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <>
      <Button look="quiet" onClick={() => show('palette')}>
        <Search /> <span className="sr-only">Search or run a command</span>
        <span className="max-sm:hidden">
          <Key>{isApple() ? '⌘K' : 'Ctrl K'}</Key>
        </span>
      </Button>
      {shown === 'palette' && <Palette board={board} onClose={close} />}
      {shown === 'shortcuts' && <Shortcuts onClose={close} />}
    </>
  );
}

const isApple = () => navigator.userAgent.includes('Mac');
