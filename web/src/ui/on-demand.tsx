import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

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
      const retry = { timer: undefined as ReturnType<typeof setTimeout> | undefined };
      const fetchCode = () =>
        void load().then(
          (component) => setLoaded(() => (known = component)),
          () => (retry.timer = setTimeout(fetchCode, 2000)),
        );
      fetchCode();
      return () => clearTimeout(retry.timer);
    }, [Loaded]);
    return Loaded ? <Loaded {...props} /> : meanwhile?.(props);
  };
}
