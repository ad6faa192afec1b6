'use client';

import { useLayoutEffect } from 'react';
import { useSignedOut } from '../../graphql/session';
import { useQuery } from '../../graphql/use-query';
import { Command, Failure, Loading, Placard } from '../../ui/states';
import { Frame } from './frame';
import { useTheme } from './theme';
import { ViewerContext, WORKSPACE } from './viewer';

export function Workspace() {
  const signedOut = useSignedOut();
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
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

  return (
    <ViewerContext value={{ ...data, reload }}>
      <Frame />
    </ViewerContext>
  );
}
