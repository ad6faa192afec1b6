import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Form, Labelled, TextInput } from '../../ui/form';
import { Group, Page, Row, Rows } from '../../ui/page';
import { Reading, usePolling } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import type { InRepository } from '../repositories/per-repository';
import { SaveBar, useEdits } from '../settings/edits';
import { Facts } from '../settings/facts';
import { rightsOn } from '../workspace/viewer';
import { ConnectDialog } from './connect-dialog';
import { PollingRow, WebhookRow } from './forge-health';
import { CONFIGURE_FORGE, DISCONNECT_FORGE, FORGE, type Connection } from './forge.operations';
import { KINDS } from './kinds';

export function ForgePage({ board, repositoryKey: key }: InRepository) {
  const { isAdmin } = rightsOn(board);
  const reading = useQuery(FORGE, { key });
  const [dialog, setDialog] = useState<'connect' | 'disconnect'>();
  const [notes, setNotes] = useState<string[]>([]);
  const close = () => setDialog(undefined);
  const changed = (told: string[]) => {
    setNotes(told);
    reading.reload();
  };
  // Its health is in the server's memory, and costs the forge no call.
  usePolling(reading.data?.forge !== null, reading.reload);

  const connect = (label: string) => (
    <Button look={reading.data?.forge ? 'plain' : 'primary'} onClick={() => setDialog('connect')}>
      {label}
    </Button>
  );
  return (
    <Page
      title="Forge"
      lead="Where cards become pull requests, and issues become cards."
      action={isAdmin && reading.data?.forge === null && connect('Connect a forge')}
    >
      <Reading of={reading} what="the connection">
        {({ forge }) =>
          forge ? (
            <>
              <Group title="Connection">
                <Rows>
                  {[
                    <Row key="repository" title={<RepositoryLink {...forge} />} detail={<Origin {...forge} />}>
                      {isAdmin && (
                        <>
                          <Button look="quiet" onClick={() => setDialog('disconnect')}>
                            Disconnect
                          </Button>
                          {connect('Connect again')}
                        </>
                      )}
                    </Row>,
                  ]}
                </Rows>
                {notes.map((note) => (
                  <p key={note} role="status" className="text-xs text-muted">
                    {note}
                  </p>
                ))}
              </Group>
              <Group title="News" lead="How Sluice hears of checks, reviews, merges and issues.">
                <Rows>
                  <PollingRow connection={forge} />
                  <WebhookRow connection={forge} isAdmin={isAdmin} />
                </Rows>
              </Group>
              <Group title="Issues and polling">
                {isAdmin ? (
                  <SettingsForm connection={forge} onSaved={reading.reload} />
                ) : (
                  <Facts of={{ 'Import label': forge.importLabel ?? 'None' }} />
                )}
              </Group>
            </>
          ) : (
            <Rows
              empty={`No forge is connected. ${isAdmin ? 'Connect' : 'An admin of the board can connect'} GitHub, GitLab, Gitea or Forgejo.`}
            >
              {[]}
            </Rows>
          )
        }
      </Reading>
      {dialog === 'connect' && (
        <ConnectDialog boardKey={key} present={reading.data?.forge ?? null} onConnected={changed} onClose={close} />
      )}
      {dialog === 'disconnect' && (
        <AskDialog
          title="Disconnect the forge?"
          action="Disconnect"
          submit={() => send(DISCONNECT_FORGE, { key }, () => changed([]))}
          onDone={close}
          onClose={close}
        >
          <p className="text-muted">
            Sluice forgets the credential, stops following pull requests, and delivers by push. The credential and the
            webhook stay on the forge until you remove them there.
          </p>
        </AskDialog>
      )}
    </Page>
  );
}

function RepositoryLink({ url, repository }: Connection) {
  return (
    <a href={`${url}/${repository}`} target="_blank" rel="noreferrer" className="break-all hover:underline">
      {repository}
    </a>
  );
}

function Origin({ kind, url, issuesOnly, appId, connectedBy, connectedAt }: Connection) {
  return (
    <>
      <p>
        {KINDS[kind]?.name} at {new URL(url).host} · {issuesOnly ? 'issues only' : 'pull requests and issues'}
      </p>
      {appId ? `App ${appId}` : 'Token'} set by {connectedBy}, <Time at={connectedAt} />
    </>
  );
}

function SettingsForm({ connection, onSaved }: { connection: Connection; onSaved: () => void }) {
  const key = connection.boardId;
  const saved = { importLabel: connection.importLabel ?? '', pollSeconds: String(connection.pollSeconds) };
  const { field, save, bar } = useEdits(`forge:${key}`, saved, ({ importLabel, pollSeconds }) =>
    send(CONFIGURE_FORGE, { key, importLabel, pollSeconds: pollSeconds ? Number(pollSeconds) : null }, onSaved),
  );
  return (
    <Form onSubmit={save}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Labelled label="Import label" hint="Open issues with it become cards, which wait for a person.">
          <TextInput label="Import label" placeholder="None" {...field('importLabel')} />
        </Labelled>
        <Labelled label="Seconds between polls">
          <TextInput
            label="Seconds between polls"
            type="number"
            min={1}
            max={86_400}
            required
            {...field('pollSeconds')}
          />
        </Labelled>
      </div>
      <SaveBar {...bar} />
    </Form>
  );
}
