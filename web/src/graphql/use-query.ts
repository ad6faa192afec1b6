import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { afterBackOff } from './back-off';
import type { Operation } from './graphql';
import { request, type Problem } from './request';

interface Reading<Data> {
  data?: Data;
  problem?: Problem;
  /** What had been asked for when this reading began. */
  asOf?: string;
  failures: number;
}

/**
 * Reads now, and again when `revision` changes or the window regains focus. The last data stays through a reload or
 * an outage, so give the component a `key` if its variables can change.
 */
export function useQuery<Data, Variables>(
  document: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
  revision = '',
) {
  const [reading, setReading] = useState<Reading<Data>>({ failures: 0 });
  const [reloads, setReloads] = useState(0);
  const reload = () => setReloads((count) => count + 1);
  const wanted = `${revision}/${String(reloads)}`;
  const send = useEffectEvent(() => request(document, variables));
  const inFlight = useRef(false);

  // One request at a time: a burst of changes costs one more reading, and an old answer never lands on a newer one.
  useEffect(() => {
    if (inFlight.current || reading.asOf === wanted) return;
    inFlight.current = true;
    void send().then(({ data, problem }) => {
      inFlight.current = false;
      setReading((last) => ({
        data: data ?? last.data,
        problem,
        asOf: wanted,
        failures: problem ? last.failures + 1 : 0,
      }));
    });
  }, [wanted, reading]);

  useEffect(() => {
    const callOff = reading.problem?.unreachable ? afterBackOff(reading.failures, reload) : undefined;
    addEventListener('focus', reload);
    return () => {
      callOff?.();
      removeEventListener('focus', reload);
    };
  }, [reading]);

  return { data: reading.data, problem: reading.problem, reload };
}
