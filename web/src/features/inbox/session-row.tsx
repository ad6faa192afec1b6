import { LinkButton } from '../../ui/link-button';
import type { Listed } from '../sessions/sessions.operations';
import { stateOf } from '../sessions/states';
import { Wait } from '../sessions/wait';
import { projectOf, titleOf } from '../sessions/words';
import { InboxRow } from './inbox-row';

export const placeOfSession = (key: string) => ({ view: 'sessions', session: key });

export function SessionRow({
  session,
  isOpen,
  onDismissed,
}: {
  session: Listed;
  isOpen: boolean;
  onDismissed: () => void;
}) {
  const { key, agent, state, cwd, detail, updatedAt } = session;
  return (
    <InboxRow
      icon={stateOf(state).icon}
      name={agent}
      opens={{ session: key }}
      title={titleOf(session)}
      gist={[projectOf(cwd), detail ?? stateOf(state).name].filter(Boolean).join(' · ')}
      at={updatedAt}
      isOpen={isOpen}
    >
      <Wait session={session} onDismissed={onDismissed} />
      <LinkButton to={placeOfSession(key)}>Open the session</LinkButton>
    </InboxRow>
  );
}
