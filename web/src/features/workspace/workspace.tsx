'use client';

import { useSearchParams } from 'next/navigation';
import { graphql } from '../../graphql/graphql';
import { useSignedOut } from '../../graphql/session';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { PlaceLink } from '../../ui/place';
import { Command, Failure, Loading, Placard } from '../../ui/states';
import { BoardScreen } from '../board/board-screen';

const WORKSPACE = graphql(`
  query Workspace {
    me {
      readOnly
      role
    }
    boards {
      key
      agent
      manual
    }
  }
`);

export function Workspace() {
  const signedOut = useSignedOut();
  const query = useSearchParams();
  const boardKey = query.get('board')?.toUpperCase();
  const cardId = query.get('card')?.toUpperCase();
  return (
    <div className="flex h-dvh flex-col">
      <title>{[cardId ?? boardKey, 'Sluice'].filter(Boolean).join(' · ')}</title>
      {signedOut ? <SignedOut /> : <Boards boardKey={boardKey} cardId={cardId} />}
    </div>
  );
}

function SignedOut() {
  return (
    <Placard title="You are signed out">
      <p>Run this in a terminal, and open the link that it prints.</p>
      <Command>sluice login</Command>
    </Placard>
  );
}

function Boards({ boardKey, cardId }: { boardKey?: string; cardId?: string }) {
  const { data, problem, reload } = useQuery(WORKSPACE, {});
  if (!data) {
    return problem ? (
      <Failure title="The boards did not load" message={problem.message} retry={reload} />
    ) : (
      <Loading what="Sluice" />
    );
  }

  const { boards, me } = data;
  const [first] = boards;
  if (!first) {
    return (
      <Placard title="No boards yet">
        <p>A board follows a git repository. Make the first one in a terminal.</p>
        <Command>sluice board create KEY --repo PATH</Command>
        <Button onClick={reload}>Look again</Button>
      </Placard>
    );
  }

  // A card's id begins with its board's key, and only that board's feed tells of its changes.
  const board =
    boards.find(({ key }) => cardId?.startsWith(`${key}-`)) ??
    (boardKey ? boards.find(({ key }) => key === boardKey) : first);
  if (!board) {
    return (
      <Placard title={`There is no board ${boardKey}`}>
        <PlaceLink to={{ board: first.key }} className="underline underline-offset-2">
          Open {first.key}
        </PlaceLink>
      </Placard>
    );
  }
  const boardKeys = boards.map(({ key }) => key);
  return (
    <BoardScreen
      key={board.key}
      board={board}
      boardKeys={boardKeys}
      cardId={cardId}
      readOnly={me.readOnly}
      isAdmin={me.role === 'admin'}
    />
  );
}
