import { onDemand } from '../../ui/on-demand';
import { Loading } from '../../ui/states';
import type { Props } from './terminal-screen';

/** One terminal, filling a parent that is a flex column. xterm.js is fetched when the first is shown. */
export const TerminalView = onDemand<Props>(
  async () => (await import('./terminal-screen')).TerminalScreen,
  () => <Loading what="the terminal" />,
);
