import { useCallback, useEffect, useMemo, useReducer, useState } from 'react';
import { request } from '../../graphql/request';
import { watch } from '../../graphql/watch';
import { mergeEntries, toBlocks, unbrokenEnd } from './blocks';
import { TRANSCRIPT, TRANSCRIPT_GREW } from './run.operations';

export function useTranscript(runId: string) {
  const [entries, add] = useReducer(mergeEntries, []);
  const [status, setStatus] = useState<{ loaded: boolean; problem?: string }>({ loaded: false });

  const load = useCallback(
    async (before?: number) => {
      const { data, problem } = await request(TRANSCRIPT, { runId, before });
      if (data) add(data.transcript);
      return problem?.message;
    },
    [runId],
  );

  const loadNewest = useCallback(() => {
    void load().then((problem) => setStatus({ loaded: problem === undefined, problem }));
  }, [load]);

  // A run that has ended is watched too: its last entries may be written after its card has moved on.
  useEffect(
    () =>
      watch(
        TRANSCRIPT_GREW,
        { runId },
        {
          onData: ({ transcriptGrew }) => (transcriptGrew.length === 0 ? loadNewest() : add(transcriptGrew)),
          onLost: () =>
            setStatus((last) => (last.loaded ? last : { loaded: false, problem: 'Sluice cannot be reached.' })),
        },
      ),
    [runId, loadNewest],
  );

  const shown = useMemo(() => unbrokenEnd(entries), [entries]);
  const first = shown[0]?.seq ?? 1;
  return {
    ...status,
    blocks: useMemo(() => toBlocks(shown), [shown]),
    retry: loadNewest,
    loadEarlier: status.loaded && first > 1 ? () => load(first) : undefined,
  };
}
