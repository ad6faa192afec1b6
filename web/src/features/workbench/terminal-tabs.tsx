import { Bot, Play, Plus, SquareTerminal, X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { Pending } from '../../ui/pending';
import { adjustPlace, boardOf, usePlace } from '../../ui/place';
import { Spinner } from '../../ui/spinner';
import { Alert, Placard } from '../../ui/states';
import { closeTerminal, openTerminal, TERMINALS, type TerminalInfo } from '../terminal/operations';
import { TerminalView } from '../terminal/terminal-view';
import type { Machine } from './machine';
import { PreviewBar } from './preview-bar';
import { AGENTS } from './workbench.operations';

/** The person's terminals on a card. The server keeps them, so only the chosen one is drawn. */
export function TerminalTabs({ cardId, machine }: { cardId: string; machine: Machine | undefined }) {
  const { data, problem, reload } = useQuery(TERMINALS, { cardId });
  const agents = useQuery(AGENTS, { boardId: boardOf(cardId) }).data?.agents ?? [];
  const opening = useAction();
  const [closing, setClosing] = useState<TerminalInfo>();
  /** Arrow keys go through the tabs, so those alone leave the keyboard where it is. */
  const [takesKeys, setTakesKeys] = useState(false);
  const wanted = usePlace().terminal;
  const terminals = data?.terminals ?? [];
  const chosen = terminals.find(({ id }) => id === wanted) ?? terminals.at(-1);
  const choose = (terminal: string) => adjustPlace({ terminal }, 'replace');

  const open = (kind: string, agent?: string) =>
    opening.run(async () => {
      const opened = await openTerminal({ kind, cardId, agent });
      if (typeof opened === 'string') return opened;
      setTakesKeys(true);
      choose(opened.id);
      return undefined;
    }, reload);
  const close = (one: TerminalInfo) =>
    one.ending ? opening.run(() => closeTerminal(one.id), reload) : setClosing(one);
  const offers = [
    { label: 'New shell', icon: <SquareTerminal />, onSelect: () => open('shell') },
    { label: 'Start the preview', icon: <Play />, onSelect: () => open('preview') },
    ...agents.map(({ id, name }) => ({ label: `Open ${name}`, icon: <Bot />, onSelect: () => open('agent', id) })),
  ];
  useCommands('Terminals', [
    ...offers.map(({ label, onSelect }, index) => ({ label, key: index === 0 ? 't' : undefined, run: onSelect })),
    chosen && { label: 'Close the terminal', run: () => close(chosen) },
  ]);

  return (
    <Tabs.Root value={chosen?.id ?? ''} onValueChange={choose} className="flex min-w-0 flex-1 flex-col">
      <div className="flex h-9 shrink-0 items-center gap-1 border-b px-1.5 pointer-coarse:h-11">
        {chosen && (
          <Tabs.List aria-label="Terminals" className="flex h-full min-w-0 overflow-x-auto">
            {terminals.map((one) => (
              <Tabs.Trigger
                key={one.id}
                value={one.id}
                onPointerDown={() => setTakesKeys(true)}
                onKeyDown={() => setTakesKeys(false)}
                className="shrink-0 cursor-pointer border-y-2 border-transparent px-2 text-xs font-medium text-muted -outline-offset-2! hover:text-ink aria-selected:border-b-ink aria-selected:text-ink"
              >
                {nameOf(one, terminals)} {one.ending && <span className="font-normal">(ended)</span>}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        )}
        <Menu
          items={offers}
          look="quiet"
          chevron={false}
          aria-label="New terminal"
          title="New terminal"
          className="mr-auto px-1.5!"
        >
          {opening.busy ? <Spinner /> : <Plus />}
        </Menu>
        {chosen && (
          <Button
            look="quiet"
            aria-label="Close the terminal"
            title="Close the terminal"
            className="px-1.5!"
            onClick={() => close(chosen)}
          >
            <X />
          </Button>
        )}
      </div>
      {opening.refusal && (
        <div className="border-b px-3 py-1.5">
          <Alert message={opening.refusal} />
        </div>
      )}
      {chosen ? (
        <Tabs.Content key={chosen.id} value={chosen.id} tabIndex={-1} className="flex min-h-0 flex-1 flex-col">
          {chosen.kind === 'preview' && !chosen.ending && <PreviewBar cardId={cardId} machine={machine} />}
          <TerminalView id={chosen.id} autoFocus={takesKeys} onEnd={reload} />
        </Tabs.Content>
      ) : data ? (
        <Placard title="No terminal is open">
          <p>
            A terminal runs in the card&apos;s worktree, and goes on when you leave. Opening one makes you an author of
            the card.
          </p>
          <div className="flex flex-wrap justify-center gap-2">
            {offers.map(({ label, icon, onSelect }) => (
              <Button key={label} onClick={onSelect}>
                {icon} {label}
              </Button>
            ))}
          </div>
        </Placard>
      ) : (
        <Pending what="the terminals" problem={problem} retry={reload} />
      )}
      {closing && (
        <AskDialog
          title={`Close ${nameOf(closing, terminals)}?`}
          action="End and close"
          submit={() => closeTerminal(closing.id)}
          onDone={() => {
            setClosing(undefined);
            reload();
          }}
          onClose={() => setClosing(undefined)}
        >
          <p className="text-muted">Everything that runs in it ends. The files stay as they are.</p>
        </AskDialog>
      )}
    </Tabs.Root>
  );
}

/** The second shell is "Shell 2". */
function nameOf({ id, title }: TerminalInfo, all: TerminalInfo[]): string {
  const place = all.filter((one) => one.title === title).findIndex((one) => one.id === id);
  return place > 0 ? `${title} ${place + 1}` : title;
}
