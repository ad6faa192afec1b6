import { useEffect, useState } from 'react';

const ASK_EVERY_MS = 5000;

async function causeOfOutage(signal: AbortSignal): Promise<string | undefined> {
  const response = await fetch('/healthz', { signal });
  return ((await response.json()) as { errors?: { message: string }[] }).errors?.[0]?.message;
}

/** Why the server takes no request, if it is there to say. A socket that is turned away is never told. */
export function useOutage(): string | undefined {
  const [cause, setCause] = useState<string>();
  useEffect(() => {
    const over = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function ask() {
      const found = await causeOfOutage(over.signal).catch(() => undefined);
      if (over.signal.aborted) return;
      setCause(found);
      timer = setTimeout(() => void ask(), ASK_EVERY_MS);
    }
    void ask();
    return () => {
      over.abort();
      clearTimeout(timer);
    };
  }, []);
  return cause;
}
