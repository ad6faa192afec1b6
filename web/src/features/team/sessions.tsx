import { AppWindow } from 'lucide-react';
import { send } from '../../graphql/send';
import { signOut } from '../../graphql/session';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Group, Row, Rows } from '../../ui/page';
import { Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { REVOKE_OTHER_SESSIONS, REVOKE_SESSION, type Session } from './account.operations';

export function Sessions({ sessions, reload }: { sessions: Session[]; reload: () => void }) {
  const { refusal, run } = useAction();
  const currentFirst = sessions.toSorted((one, other) => Number(other.isCurrent) - Number(one.isCurrent));
  const endOthers = sessions.length > 1 && (
    <Button onClick={() => run(() => send(REVOKE_OTHER_SESSIONS, {}, reload))}>Revoke all others</Button>
  );
  return (
    <Group title="Sessions" lead="Each lasts 30 days." action={endOthers}>
      <Rows empty="No browser is signed in.">
        {currentFirst.map(({ id, browser, lastUsedAt, isCurrent }) => (
          <Row
            key={id}
            icon={<AppWindow className="text-muted" />}
            title={browser}
            detail={
              isCurrent ? (
                'This browser'
              ) : (
                <>
                  Last used <Time at={lastUsedAt} />
                </>
              )
            }
          >
            <Button
              look="quiet"
              onClick={() => run(() => (isCurrent ? signOut() : send(REVOKE_SESSION, { id }, reload)))}
            >
              {isCurrent ? 'Sign out' : 'Revoke'}
            </Button>
          </Row>
        ))}
      </Rows>
      <Alert message={refusal} />
    </Group>
  );
}
