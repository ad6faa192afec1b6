import { useEffect, useState } from 'react';
import { onReturn } from '../../graphql/back-off';
import type { ResultOf } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { watch } from '../../graphql/watch';
import { usePolling } from '../../ui/reading';
import { coalesce } from '../board/coalesce';
import { LIVE_RUNS, SESSIONS, SESSIONS_CHANGED, type Filter } from './sessions.operations';

const REST_MS = 1000;
/** A run is no session, so the feed does not tell of it. */
const RUNS_MS = 5000;
/** Nor does it tell of a new file in a tool's store, which is looked for only when the list is asked for. */
const LIST_MS = 30_000;

/** What was on the screen when it was last left. It shows again until the server has answered. */
let last: { asked: string; data: ResultOf<typeof SESSIONS> } | undefined;

/** One page of sessions, Sluice's own runs, and the last look at the tools' stores, kept current. */
export function useSessions(filter: Filter, cursor: string | undefined) {
  const [changes, setChanges] = useState(0);
  const [offline, setOffline] = useState(false);
  const stir = () => setChanges((count) => count + 1);
  useEffect(() => {
    const readAgain = coalesce(REST_MS, () => (document.hidden ? undefined : stir()));
    const onData = () => {
      setOffline(false);
      readAgain();
    };
    const stops = [watch(SESSIONS_CHANGED, {}, { onData, onLost: () => setOffline(true) }), onReturn(readAgain)];
    return () => stops.forEach((stop) => stop());
  }, []);

  const revision = String(changes);
  const asked = JSON.stringify([filter, cursor]);
  const reading = useQuery(SESSIONS, { filter, cursor }, `${revision} ${asked}`);
  usePolling(!offline, reading.reload, LIST_MS);
  const data = reading.data ?? (last?.asked === asked ? last.data : undefined);
  useEffect(() => () => void (last = data && { asked, data }), [asked, data]);

  const runs = useQuery(LIVE_RUNS, {});
  usePolling(!offline, runs.reload, RUNS_MS);

  return {
    found: data?.agentSessions,
    discovery: data?.sessionDiscovery,
    runs: runs.data?.liveRuns ?? [],
    problem: reading.problem,
    offline,
    revision,
    stir,
  };
}
