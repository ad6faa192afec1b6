import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Pending } from './pending';
import { Alert } from './states';

interface Props<Data> {
  of: { data?: Data; problem?: { message: string }; reload: () => void };
  what: string;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data once there is some, and says so if it may be out of date. */
export function Reading<Data>({ of: { data, problem, reload }, what, children }: Props<Data>) {
  if (!data) return <Pending what={what} problem={problem} retry={reload} />;
  return (
    <>
      <Alert message={problem && `${problem.message} What you see may be out of date.`} />
      {children(data)}
    </>
  );
}

/** For work on the server that this page did not start, and so gets no answer to. */
export function usePolling(isUnderWay: boolean, reload: () => void, everyMs = 1000) {
  const look = useEffectEvent(() => document.hidden || reload());
  useEffect(() => {
    const timer = isUnderWay ? setInterval(() => look(), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [isUnderWay, everyMs]);
}
