import { useEffectEvent, useLayoutEffect, type ComponentType } from 'react';
import { onDemand } from './on-demand';
import { Loading } from './states';

type Closable = { onClose: () => void };

/** A dialog whose code is fetched when it first opens. What a person types meanwhile goes to its first field. */
export const dialogOnDemand = <Props extends Closable>(load: () => Promise<ComponentType<Props>>) =>
  onDemand(load, ({ onClose }) => <Awaited onClose={onClose} />);

export const Dialog = dialogOnDemand(async () => (await import('./dialog.open')).OpenDialog);

/** One wait may follow another, when the code that arrives needs more. */
let waits = 0;
const typed: string[] = [];

/** Once the dialog has taken the focus, if it came. */
function handOver(opener: Element | null) {
  if (waits > 0) return;
  const text = typed.splice(0).join('');
  // Nothing has replaced this way to type into a field.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  if (text && document.activeElement !== opener) document.execCommand('insertText', false, text);
}

/** Keeps the keys from the screen behind, where each letter would be a shortcut. Offline, the wait has no end. */
function Awaited({ onClose }: Closable) {
  const giveUp = useEffectEvent(() => onClose());
  useLayoutEffect(() => {
    function hold(event: KeyboardEvent) {
      if (event.metaKey || event.ctrlKey || /^F\d/.test(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.key === 'Escape') giveUp();
      if (event.key === 'Backspace') typed.pop();
      if (event.key.length === 1) typed.push(event.key);
    }
    const opener = document.activeElement;
    waits++;
    addEventListener('keydown', hold, true);
    return () => {
      removeEventListener('keydown', hold, true);
      waits--;
      queueMicrotask(() => handOver(opener));
    };
  }, []);
  return (
    <div
      onClick={({ detail: clicks }) => clicks === 1 && onClose()}
      className="fixed inset-0 z-20 flex bg-page/80 transition-opacity delay-300 starting:opacity-0"
    >
      <Loading what="the dialog" />
    </div>
  );
}
