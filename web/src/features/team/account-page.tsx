import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Labelled, TextInput } from '../../ui/form';
import { Group, Page, Row, Rows } from '../../ui/page';
import { PasswordField, PasswordOwner } from '../../ui/password-field';
import { Reading } from '../../ui/reading';
import { useViewer } from '../workspace/viewer';
import { CHANGE_NAME, CHANGE_PASSWORD, MY_ACCOUNT } from './account.operations';
import { Sessions } from './sessions';

export function AccountPage() {
  const { me } = useViewer();
  const reading = useQuery(MY_ACCOUNT, {});
  const lead =
    reading.data?.myAccount?.email ??
    `You are signed in by a link, as the token ${me.name}. For a password, ${me.isServerAdmin ? 'invite yourself under People' : 'ask an admin for an invitation'}.`;
  return (
    <Page title="Account" lead={lead}>
      <Reading of={reading} what="the account">
        {({ myAccount, mySessions }) => (
          <>
            {myAccount && (
              <Group title="Profile">
                <Rows empty="">
                  <NameRow name={myAccount.name} reload={reading.reload} />
                  {myAccount.hasPassword ? (
                    <PasswordRow email={myAccount.email} reload={reading.reload} />
                  ) : (
                    <Row
                      title="Password"
                      detail="You sign in through your team’s identity provider, and have none here."
                    />
                  )}
                </Rows>
              </Group>
            )}
            <Sessions sessions={mySessions} reload={reading.reload} />
          </>
        )}
      </Reading>
    </Page>
  );
}

function NameRow({ name: present, reload }: { name: string; reload: () => void }) {
  const [name, setName] = useState<string>();
  const close = () => setName(undefined);
  function done() {
    close();
    reload();
  }
  return (
    <Row title="Name" detail={present}>
      <Button aria-label="Change name" onClick={() => setName(present)}>
        Change
      </Button>
      {name !== undefined && (
        <AskDialog title="Change name" action="Save" submit={() => send(CHANGE_NAME, { name }, done)} onClose={close}>
          <Labelled label="Name" hint="The team mentions you by it. Earlier history keeps the old one.">
            <TextInput label="Name" required value={name} onText={setName} />
          </Labelled>
        </AskDialog>
      )}
    </Row>
  );
}

function PasswordRow({ email, reload }: { email: string; reload: () => void }) {
  const [typed, setTyped] = useState<{ present: string; password: string }>();
  const [wasChanged, setChanged] = useState(false);
  const close = () => setTyped(undefined);
  function done() {
    close();
    setChanged(true);
    reload();
  }
  const detail = wasChanged
    ? 'Changed. Your other browsers are signed out.'
    : 'Changing it signs your other browsers out.';
  return (
    <Row title="Password" detail={<span role="status">{detail}</span>}>
      <Button aria-label="Change password" onClick={() => setTyped({ present: '', password: '' })}>
        Change
      </Button>
      {typed && (
        <AskDialog
          title="Change password"
          action="Save"
          submit={() => send(CHANGE_PASSWORD, typed, done)}
          onClose={close}
        >
          <PasswordOwner email={email} />
          <PasswordField
            label="Present password"
            value={typed.present}
            onText={(present) => setTyped({ ...typed, present })}
          />
          <PasswordField
            label="New password"
            isNew
            value={typed.password}
            onText={(password) => setTyped({ ...typed, password })}
          />
        </AskDialog>
      )}
    </Row>
  );
}
