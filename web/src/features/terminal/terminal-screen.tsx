import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useIsDark } from '../../ui/dark';
import { Alert } from '../../ui/states';
import { useStored, store } from '../../ui/stored';
import { Attachment, type Connection } from './attachment';
import type { Ending } from './operations';
import { DARK, LIGHT } from './palette';

export interface Props {
  id: string;
  /** Takes the keyboard when it is shown. */
  autoFocus?: boolean;
  /** The program has ended, or with null the terminal is no more. */
  onEnd?: (ending: Ending | null) => void;
}

const OPTIONS = {
  fontFamily: 'ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace',
  fontSize: 13,
  scrollback: 10_000,
  minimumContrastRatio: 4.5,
};

const NOTES = {
  connecting: 'Connecting…',
  live: 'Shift+Esc leaves the terminal.',
  offline: 'Offline. The terminal goes on running. Reconnecting…',
  gone: 'This terminal is no more. It was closed, or Sluice has restarted since.',
};

export const TerminalScreen = (props: Props) => <Screen key={props.id} {...props} />;

function Screen({ id, autoFocus = false, onEnd }: Props) {
  const [box, status] = [useRef<HTMLDivElement>(null), useRef<HTMLParagraphElement>(null)];
  const shown = useRef<Terminal>(null);
  const [connection, setConnection] = useState<Connection>('connecting');
  const [trouble, onTrouble] = useState<string>();
  const theme = useIsDark() ? DARK : LIGHT;
  const screenReaderMode = useStored('localStorage', 'terminal-reader') === 'on';

  const onConnection = useEffectEvent((now: Connection) => {
    setConnection(now);
    if (now === 'gone') onEnd?.(null);
    else if (typeof now === 'object') onEnd?.(now);
  });

  const attach = useEffectEvent((element: HTMLElement) => {
    const xterm = (shown.current = new Terminal({ ...OPTIONS, theme }));
    xterm.open(element);
    xterm.attachCustomKeyEventHandler((event) => isForProgram(event, xterm, () => status.current?.focus()));
    const attachment = new Attachment(id, xterm, { onConnection: (now) => onConnection(now), onTrouble });
    const sizes = new ResizeObserver(attachment.fit);
    sizes.observe(element);
    // Another tab may have given it its own size since.
    xterm.textarea?.addEventListener('focus', attachment.fit);
    if (autoFocus) xterm.focus();
    return () => {
      sizes.disconnect();
      attachment.detach();
      xterm.dispose();
    };
  });

  useEffect(() => (box.current ? attach(box.current) : undefined), [box]);
  useEffect(() => {
    if (shown.current) shown.current.options = { theme, screenReaderMode };
  }, [theme, screenReaderMode]);

  return (
    <section aria-label="Terminal" className="flex min-h-48 min-w-0 flex-1 flex-col">
      <div className="relative flex-1" style={{ background: theme.background }}>
        <div ref={box} className="absolute inset-2 overflow-hidden [&_.xterm-viewport]:hidden" />
      </div>
      <div className="flex flex-wrap items-center gap-x-4 border-t px-3 py-1 text-xs text-muted">
        <p ref={status} role="status" tabIndex={-1} className="mr-auto">
          {typeof connection === 'object' ? connection.message : NOTES[connection]}
        </p>
        <Alert message={trouble} />
        <label className="flex cursor-pointer items-center gap-1.5">
          <input
            type="checkbox"
            className="accent-ink"
            checked={screenReaderMode}
            onChange={({ target }) => store('localStorage', 'terminal-reader', target.checked ? 'on' : 'off')}
          />
          Screen reader
        </label>
      </div>
    </section>
  );
}

/** False for the way out, and for the keys with which the browser copies and pastes. */
function isForProgram(event: KeyboardEvent, xterm: Terminal, leave: () => void): boolean {
  if (event.key === 'Escape' && event.shiftKey) {
    event.preventDefault();
    event.stopPropagation();
    leave();
    return false;
  }
  if (event.key === 'Tab' && xterm.options.disableStdin) return false;
  if (!event.ctrlKey || event.altKey || event.code !== 'KeyC' || !xterm.hasSelection()) return true;
  if (event.type !== 'keydown') return false;
  // With Shift, a browser would open its inspector. The next Ctrl+C interrupts again.
  event.preventDefault();
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- The clipboard's own API needs HTTPS.
  document.execCommand('copy');
  xterm.clearSelection();
  return false;
}
