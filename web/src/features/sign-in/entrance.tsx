import { useSyncExternalStore } from 'react';
import { usePlace } from '../../ui/place';
import { useAuth, type Ways } from './auth';
import { Unready } from './doorway';
import { JoinScreen } from './join-screen';
import { ResetScreen } from './reset-screen';
import { SignInScreen } from './sign-in-screen';

function onHashChange(listener: () => void) {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** The screens for someone who is not in yet. A link's code is the address's fragment, which no server is sent. */
export function Entrance() {
  const { view } = usePlace();
  const code = useSyncExternalStore(onHashChange, () => location.hash.slice(1));
  const asked = useAuth<Ways>('ways');
  const ways = asked.reply?.data;
  if (!ways) return <Unready title="Sign in to Sluice" {...asked} />;
  if (view === 'join') return <JoinScreen key={code} code={code} ways={ways} />;
  if (view === 'reset') return <ResetScreen key={code} code={code} />;
  return <SignInScreen ways={ways} />;
}
