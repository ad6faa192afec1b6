import { useQuery } from '../../graphql/use-query';
import { store, useStored } from '../../ui/stored';
import { isSshHost } from './editor-links';
import { PLACE, type WorktreePlace } from './workbench.operations';

/** Stored in place of a host, since empty text would take the choice away. */
const HERE = '-';

export type Machine = NonNullable<ReturnType<typeof useMachine>>;

const isLoopback = (hostname: string) => ['localhost', '127.0.0.1', '[::1]'].includes(hostname);

/** Only a guess: a tunnel looks like loopback, and a worker's name for itself may be known nowhere else. */
function guessSsh({ host, user, worker }: WorktreePlace): string {
  if (worker === null && isLoopback(location.hostname)) return '';
  const name = worker === null ? location.hostname : host;
  return [`${user ?? ''}@${name}`, name, host].find(isSshHost) ?? 'host';
}

/** Where the card's worktree is, and how this browser's machine reaches it. */
export function useMachine(cardId: string) {
  const place = useQuery(PLACE, { cardId }).data?.place;
  const key = `ssh:${place?.host ?? ''}`;
  const chosen = useStored('localStorage', key);
  if (!place) return undefined;
  return {
    ...place,
    ssh: chosen === HERE ? '' : chosen || guessSsh(place),
    setSsh: (ssh: string) => store('localStorage', key, ssh || HERE),
  };
}
