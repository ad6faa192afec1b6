import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

const RETRY_MS = 2000;

/**
 * A component whose code is fetched when it is first shown, so that the board does not wait for it. React's own `lazy`
 * would hold it back for 300 ms after showing `meanwhile`.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  meanwhile?: (props: Props) => ReactNode,
): ComponentType<Props> {
  let known: ComponentType<Props> | undefined;
  return function OnDemand(props) {
    const [Loaded, setLoaded] = useState(() => known);
    useEffect(() => {
      if (Loaded) return undefined;
      const wanted = new AbortController();
      void fetchCode(load, wanted.signal).then((component) => component && setLoaded(() => (known = component)));
      return () => wanted.abort();
    }, [Loaded]);
    return Loaded ? <Loaded {...props} /> : meanwhile?.(props);
  };
}

/** Tries for as long as the code is wanted. An upgrade deletes it, and then only a reload helps: drafts outlive that. */
async function fetchCode<Code>(load: () => Promise<Code>, signal: AbortSignal): Promise<Code | undefined> {
  while (!signal.aborted) {
    try {
      return await load();
    } catch {
      if (await wasUpgraded(signal).catch(() => false)) location.reload();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  return undefined;
}

/** Whether the server's page now starts from other scripts than this one did. */
async function wasUpgraded(signal: AbortSignal): Promise<boolean> {
  const response = await fetch('/', { signal });
  const ours = new Set([...document.scripts].map((script) => script.getAttribute('src')));
  const theirs = (await response.text()).matchAll(/<script src="(\/_next\/[^"]+)"/g);
  return response.ok && [...theirs].some(([, source]) => !ours.has(source ?? null));
}
