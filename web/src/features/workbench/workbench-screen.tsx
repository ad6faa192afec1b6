import { ArrowLeft } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useAccessRevision } from '../../graphql/session';
import { useQuery } from '../../graphql/use-query';
import { watch } from '../../graphql/watch';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { Pending } from '../../ui/pending';
import { goTo, PlaceLink, usePlace } from '../../ui/place';
import { Placard } from '../../ui/states';
import { CHECKPOINT_TAKEN } from '../card/card.operations';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { useDrafts } from './drafts';
import { FilePane } from './file-pane';
import { FileTree } from './file-tree';
import { useMachine } from './machine';
import { EditorLink, EditorSettings } from './open-in-editor';
import { TerminalTabs } from './terminal-tabs';
import { WORKBENCH } from './workbench.operations';

interface Props {
  board: BoardSummary;
  cardId: string;
}

/** A card's worktree: its files, and the person's terminals in it. */
export function WorkbenchScreen({ board, cardId }: Props) {
  const { data, problem, reload } = useQuery(WORKBENCH, { key: board.key, cardId }, useAccessRevision());
  const back = { board: board.key, card: cardId };
  useCommands('Workbench', [{ label: 'Back to the card', run: () => goTo(back) }]);

  const heading = (
    <h1 className="mr-auto min-w-0 flex-1">
      <PlaceLink
        to={back}
        title="Back to the card"
        className="flex w-fit max-w-full items-center gap-2 text-muted hover:text-ink"
      >
        <ArrowLeft /> <span className="shrink-0">{cardId}</span> <span className="truncate">{data?.card.title}</span>
      </PlaceLink>
    </h1>
  );
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      {data?.board.canOpenTerminal ? (
        <Workbench cardId={cardId} heading={heading} />
      ) : (
        <>
          <div className={BAR}>{heading}</div>
          {data ? (
            <NotAllowed board={board} admins={data.board.admins} />
          ) : (
            <Pending what="the workbench" problem={problem} retry={reload} />
          )}
        </>
      )}
    </main>
  );
}

const BAR = 'flex h-11 shrink-0 items-center gap-1 border-b bg-raised pr-1.5 pl-3';

function NotAllowed({ board, admins }: { board: BoardSummary; admins: string[] }) {
  const whom = new Intl.ListFormat('en', { type: 'disjunction' }).format(admins.slice(0, 5));
  return (
    <Placard title="You need the terminal permission">
      <p>
        The workbench is a shell in the card&apos;s worktree, and shows all its files. Ask {whom} to{' '}
        {rightsOn(board).readOnly && 'make you a member and '}grant it, under Settings, Terminals.
      </p>
    </Placard>
  );
}

function Workbench({ cardId, heading }: { cardId: string; heading: ReactNode }) {
  const { file } = usePlace();
  const [drafts, machine] = [useDrafts(cardId), useMachine(cardId)];
  const { revision, refresh } = useStirring(cardId);
  // A narrow screen has room for one pane.
  const [side, setSide] = useState<'Terminals' | 'Files'>(file ? 'Files' : 'Terminals');
  const pane = (isShown: boolean) => `flex min-h-0 min-w-0 ${isShown ? 'max-lg:flex-1' : 'max-lg:hidden'}`;

  return (
    <>
      <div className={BAR}>
        {heading}
        {machine && <EditorLink cardId={cardId} machine={machine} />}
        {machine && <EditorSettings machine={machine} />}
      </div>
      <div className="flex gap-1 border-b p-1.5 lg:hidden">
        {(['Terminals', 'Files'] as const).map((one) => (
          <Button
            key={one}
            look={one === side ? 'plain' : 'quiet'}
            aria-pressed={one === side}
            className="flex-1"
            onClick={() => setSide(one)}
          >
            {one}
          </Button>
        ))}
      </div>
      <div className="flex min-h-0 flex-1">
        <div className={`${pane(side === 'Files' && !file)} lg:w-60 lg:shrink-0 lg:border-r`}>
          <FileTree {...{ cardId, revision, drafts, refresh }} />
        </div>
        {file && (
          <div className={`${pane(side === 'Files')} lg:flex-1 lg:border-r`}>
            <FilePane key={file} path={file} {...{ cardId, revision, drafts }}>
              {machine && <EditorLink {...{ cardId, machine, file }} />}
            </FilePane>
          </div>
        )}
        <div className={`${pane(side === 'Terminals')} lg:flex-1`} onBlur={refresh}>
          <TerminalTabs cardId={cardId} machine={machine} />
        </div>
      </div>
    </>
  );
}

/** Nothing watches the files. They are read again at a checkpoint, and when the person comes from somewhere that writes. */
function useStirring(cardId: string) {
  const [count, setCount] = useState(0);
  const refresh = () => setCount((last) => last + 1);
  useEffect(() => {
    const stop = watch(CHECKPOINT_TAKEN, { cardId }, { onData: refresh });
    addEventListener('focus', refresh);
    return () => {
      stop();
      removeEventListener('focus', refresh);
    };
  }, [cardId]);
  return { revision: String(count), refresh };
}
