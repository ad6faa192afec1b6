import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Menu } from '../../ui/menu';
import { Group, Page, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { useViewer } from '../workspace/viewer';
import { Invitations, InviteButton } from './invitations';
import {
  CREATE_RESET,
  PEOPLE,
  REMOVE_ACCOUNT,
  SET_SERVER_ADMIN,
  SIGN_OUT_ACCOUNT,
  type Account,
} from './people.operations';
import { PersonRow } from './person-row';
import { SecretDialog } from './secret-dialog';

export function PeoplePage() {
  const viewer = useViewer();
  const reading = useQuery(PEOPLE, {});
  function reload() {
    reading.reload();
    viewer.reload();
  }
  return (
    <Page title="People" lead="Everyone with an account here. Roles are set under each board’s Members.">
      <Reading of={reading} what="the accounts">
        {({ accounts, invitations }) => (
          <>
            <Group title="Accounts" action={<InviteButton reload={reload} />}>
              <Rows empty="Nobody has an account yet. Invite yourself first, to sign in without a terminal.">
                {accounts.map((account) => (
                  <PersonRow key={account.id} person={account} detail={detailOf(account)}>
                    <AccountMenu account={account} reload={reload} />
                  </PersonRow>
                ))}
              </Rows>
            </Group>
            <Invitations invitations={invitations} reload={reload} />
          </>
        )}
      </Reading>
    </Page>
  );
}

function detailOf({ email, isServerAdmin, roles }: Account): string {
  if (isServerAdmin) return `${email} · server admin`;
  return `${email} · ${roles.map(({ boardId, role }) => `${boardId} ${role}`).join(', ') || 'on no board'}`;
}

function AccountMenu({ account, reload }: { account: Account; reload: () => void }) {
  const { id: person, name, isServerAdmin } = account;
  const [chosen, setChosen] = useState<number>();
  const [resetUrl, setResetUrl] = useState<string>();
  const close = () => setChosen(undefined);
  function done() {
    close();
    reload();
  }

  const steps = [
    {
      action: isServerAdmin ? 'Remove as server admin' : 'Make server admin',
      warning: isServerAdmin
        ? 'They keep only the boards where they have a role. The tokens and links that they made beyond those of which they are an admin stop working for good.'
        : 'They will be an admin of every board, and can add agents, which runs commands on the server.',
      submit: () => send(SET_SERVER_ADMIN, { person, isServerAdmin: !isServerAdmin }, done),
    },
    {
      action: 'Create password link',
      warning: 'Whoever opens the link chooses a new password, and is signed in to this account.',
      submit: () =>
        send(CREATE_RESET, { person }, ({ url }) => {
          close();
          setResetUrl(url);
        }),
    },
    {
      action: 'Sign out everywhere',
      warning: 'Their open pages close at once. They can sign in again.',
      submit: () => send(SIGN_OUT_ACCOUNT, { person }, done),
    },
    {
      action: 'Remove account',
      warning: 'They are signed out, and the tokens and links that they made stop working. History keeps their name.',
      submit: () => send(REMOVE_ACCOUNT, { person }, done),
    },
  ];
  const step = steps[chosen ?? -1];
  const items = steps.map(({ action }, index) => ({
    label: `${action}…`,
    apart: index === steps.length - 1,
    onSelect: () => setChosen(index),
  }));
  return (
    <>
      <Menu items={items} look="quiet" chevron={false} aria-label={`Manage ${name}`} className="px-1.5!">
        <Ellipsis />
      </Menu>
      {step && (
        <AskDialog title={`${step.action}: ${name}`} action={step.action} submit={step.submit} onClose={close}>
          <p className="text-muted">{step.warning}</p>
        </AskDialog>
      )}
      {resetUrl && (
        <SecretDialog title="Pass this link on" secret={resetUrl} onClose={() => setResetUrl(undefined)}>
          Give the link to {name}, and to nobody else. It works once, within a day.
        </SecretDialog>
      )}
    </>
  );
}
