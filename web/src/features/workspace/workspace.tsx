'use client';

import { useLayoutEffect } from 'react';
import { useAccessRevision, useSignedOut } from '../../graphql/session';
import { useQuery } from '../../graphql/use-query';
import { onDemand } from '../../ui/on-demand';
import { Pending } from '../../ui/pending';
import { usePlace } from '../../ui/place';
import { Frame } from './frame';
import { useTheme } from './theme';
import { ViewerContext, WORKSPACE } from './viewer';

const Entrance = onDemand(async () => (await import('../sign-in/entrance')).Entrance);

export function Workspace() {
  const { view } = usePlace();
  const isOutside = useSignedOut() || view === 'join' || view === 'reset';
  const theme = useTheme();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return <div className="flex h-dvh flex-col">{isOutside ? <Entrance /> : <SignedIn />}</div>;
}

function SignedIn() {
  const { data, problem, reload } = useQuery(WORKSPACE, {}, useAccessRevision());
  if (!data) {
    return (
      <main className="flex flex-1">
        <title>Sluice</title>
        <Pending what="the boards" problem={problem} retry={reload} />
      </main>
    );
  }

  return (
    <ViewerContext value={{ ...data, reload }}>
      <Frame />
    </ViewerContext>
  );
}
