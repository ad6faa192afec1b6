'use client';

import { useSignedOut } from '../../graphql/session';
import { useQuery } from '../../graphql/use-query';
import { usePlace } from '../../ui/place';
import { Command, Failure, Loading, Placard } from '../../ui/states';
import { Screen } from './screen';
import { TopBar } from './top-bar';
import { ViewerContext, WORKSPACE } from './viewer';

export function Workspace() {
  const signedOut = useSignedOut();
  return <div className="flex h-dvh flex-col">{signedOut ? <SignedOut /> : <SignedIn />}</div>;
}

function SignedOut() {
  return (
    <Placard title="You are signed out">
      <title>Sluice</title>
      <p>Run this in a terminal, and open the link that it prints.</p>
      <Command>sluice login</Command>
    </Placard>
  );
}

function SignedIn() {
  const place = usePlace();
  const { data, problem, reload } = useQuery(WORKSPACE, {});
  if (!data) {
    return (
      <main className="flex flex-1">
        <title>Sluice</title>
        {problem ? (
          <Failure title="The boards did not load" message={problem.message} retry={reload} />
        ) : (
          <Loading what="Sluice" />
        )}
      </main>
    );
  }

  // A card's id begins with its board's key, and only that board's feed tells of its changes.
  const board =
    data.boards.find(({ key }) => place.card?.startsWith(`${key}-`)) ??
    (place.board ? data.boards.find(({ key }) => key === place.board) : data.boards[0]);
  return (
    <ViewerContext value={{ ...data, reload }}>
      <title>{[place.card ?? board?.key, 'Sluice'].filter(Boolean).join(' · ')}</title>
      <TopBar board={board} />
      <Screen board={board} />
    </ViewerContext>
  );
}
