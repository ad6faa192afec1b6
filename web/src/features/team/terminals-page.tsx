import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED, send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Page, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Tag } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import type { BoardSummary } from '../workspace/viewer';
import { PersonRow } from './person-row';

const PERMISSIONS = graphql(`
  query TerminalPermissions($boardId: String!) {
    board(key: $boardId) {
      executor
    }
    people: terminalPermissions(boardId: $boardId) {
      id
      name
      email
      role
      canOpenTerminal
    }
  }
`);

const SET_PERMISSION = graphql(
  `
    mutation SetTerminalPermission($boardId: String!, $person: String!, $isGranted: Boolean!) {
      result: setTerminalPermission(boardId: $boardId, person: $person, isGranted: $isGranted) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

type Person = ResultOf<typeof PERMISSIONS>['people'][number];

export function TerminalsPage({ board: { key: boardId } }: { board: BoardSummary }) {
  const reading = useQuery(PERMISSIONS, { boardId });
  return (
    <Page
      title="Terminals"
      lead={`Who may open a shell in the worktrees of ${boardId}, and read and edit all their files.`}
    >
      <Reading of={reading} what="the permissions">
        {({ board, people }) => (
          <>
            {board.executor === 'host' && (
              <p className="text-accent">
                This board has no sandbox, so a terminal can do all that the server&apos;s own user can.
              </p>
            )}
            <Rows>
              {people.map((person) => (
                <PersonRow key={person.id} person={person} detail={person.email ?? 'Token'}>
                  {person.role === 'member' ? (
                    <Grant boardId={boardId} person={person} reload={reading.reload} />
                  ) : (
                    <Tag>{person.canOpenTerminal ? 'Admin: always' : 'Viewer: never'}</Tag>
                  )}
                </PersonRow>
              ))}
            </Rows>
          </>
        )}
      </Reading>
    </Page>
  );
}

function Grant({ boardId, person, reload }: { boardId: string; person: Person; reload: () => void }) {
  const { id, name, canOpenTerminal } = person;
  const { busy, refusal, run } = useAction();
  const toggle = () => run(() => send(SET_PERMISSION, { boardId, person: id, isGranted: !canOpenTerminal }, reload));
  const verb = canOpenTerminal ? 'Withdraw' : 'Grant';
  return (
    <>
      <Alert message={refusal} />
      {canOpenTerminal && <Tag>Granted</Tag>}
      <Button aria-label={`${verb}: ${name}`} aria-busy={busy} onClick={toggle}>
        {verb}
      </Button>
    </>
  );
}
