import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { Group, Page, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Tag } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { useViewer, type BoardSummary } from '../workspace/viewer';
import { Invitations, InviteButton } from './invitations';
import { MEMBERS, REMOVE_MEMBER, SET_ROLE, type Member } from './people.operations';
import { PersonRow } from './person-row';
import { PERSON_ROLES, roleNamed } from './roles';

export function MembersPage({ board: { key } }: { board: BoardSummary }) {
  const viewer = useViewer();
  const reading = useQuery(MEMBERS, { boardId: key });
  function reload() {
    reading.reload();
    viewer.reload();
  }
  return (
    <Page title="Members" lead={`Who can open ${key}, and what they may do on it.`}>
      <Reading of={reading} what="the members">
        {({ members, invitations }) => (
          <>
            <Group title="On this board" action={<InviteButton boardKey={key} reload={reload} />}>
              <Rows empty="Nobody with an account is on this board yet. Invite a teammate.">
                {members.map((member) => (
                  <PersonRow key={member.id} person={member} detail={member.email}>
                    {member.isServerAdmin ? (
                      <Tag>Server admin</Tag>
                    ) : (
                      <RoleMenu member={member} boardId={key} reload={reload} />
                    )}
                  </PersonRow>
                ))}
              </Rows>
            </Group>
            <Invitations invitations={invitations.filter(({ boardId }) => boardId === key)} reload={reload} />
          </>
        )}
      </Reading>
    </Page>
  );
}

function RoleMenu({ member, boardId, reload }: { member: Member; boardId: string; reload: () => void }) {
  const { id: person, name, role } = member;
  const { refusal, run } = useAction();
  const [asking, setAsking] = useState<{ role?: string }>();
  const close = () => setAsking(undefined);
  const change = (to?: string) => {
    const done = () => {
      close();
      reload();
    };
    return to ? send(SET_ROLE, { boardId, person, role: to }, done) : send(REMOVE_MEMBER, { boardId, person }, done);
  };

  const items = [
    ...PERSON_ROLES.map(({ value, label }) => ({
      label,
      checked: value === role,
      onSelect() {
        if (value === role) return;
        if (role === 'admin') setAsking({ role: value });
        else run(() => change(value));
      },
    })),
    { label: 'Remove from board…', apart: true, onSelect: () => setAsking({}) },
  ];
  return (
    <>
      <Alert message={refusal} />
      <Menu items={items} look="quiet" aria-label={`${roleNamed(role).label}: the role of ${name}`}>
        {roleNamed(role).label}
      </Menu>
      {asking && (
        <AskDialog
          title={asking.role ? `Make ${name} a ${asking.role}?` : `Remove ${name} from ${boardId}?`}
          action={asking.role ? 'Change role' : 'Remove'}
          submit={() => change(asking.role)}
          onClose={close}
        >
          <p className="text-muted">
            {!asking.role && 'They lose the board at once. Its history keeps their name. '}
            {role === 'admin' && `The tokens and invitations that they made for ${boardId} stop working for good.`}
          </p>
        </AskDialog>
      )}
    </>
  );
}
