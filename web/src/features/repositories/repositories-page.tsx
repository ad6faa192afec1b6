import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { Labelled, TextInput, useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { Page, Row, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Tag } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { RemoveButton } from '../settings/remove-button';
import { SettingsLink } from '../settings/settings-link';
import { rightsOn, useViewer, type BoardSummary } from '../workspace/viewer';
import {
  ADD_REPOSITORY,
  CONFIGURE_REPOSITORY,
  REMOVE_REPOSITORY,
  REPOSITORIES,
  type Repository,
} from './repositories.operations';

const WAYS = [
  { value: null, label: 'As the board does' },
  { value: 'push', label: 'By push' },
  { value: 'pull_request', label: 'By pull request' },
];

export function RepositoriesPage({ board }: { board: BoardSummary }) {
  const viewer = useViewer();
  const reading = useQuery(REPOSITORIES, { key: board.key });
  const [isAdding, setAdding] = useState(false);
  function reload() {
    reading.reload();
    viewer.reload();
  }
  const mayAdd = viewer.me.isServerAdmin;
  return (
    <Page
      title="Repositories"
      lead={`Each card works in one, and is judged by its checks.${mayAdd ? '' : ' An admin of the whole server can add another.'}`}
      action={mayAdd && <Button onClick={() => setAdding(true)}>Add repository</Button>}
    >
      <Reading of={reading} what="the repositories">
        {({ board: { repositories } }) => (
          <Rows>
            {repositories.map((repository) => (
              <RepositoryRow key={repository.key} board={board} repository={repository} onChanged={reload} />
            ))}
          </Rows>
        )}
      </Reading>
      {isAdding && <AddDialog boardKey={board.key} onAdded={reload} onClose={() => setAdding(false)} />}
    </Page>
  );
}

interface RowProps {
  board: BoardSummary;
  repository: Repository;
  onChanged: () => void;
}

function RepositoryRow({ board, repository, onChanged }: RowProps) {
  const { key, name, repo, base, deliversBy, followsBoard, isConnected } = repository;
  const { refusal, run } = useAction();
  const isFirst = key === board.key;
  const ways = WAYS.map(({ value: deliverBy, label }) => ({
    label,
    checked: deliverBy === (followsBoard ? null : deliversBy),
    onSelect: () => run(() => send(CONFIGURE_REPOSITORY, { key, deliverBy }, onChanged)),
  }));
  const detail = (
    <>
      <p className="break-all">
        <code>{base}</code> of <code>{repo}</code>
      </p>
      <p>
        Delivers by {deliversBy === 'push' ? 'push' : 'pull request'}
        {deliversBy !== 'push' && !isConnected && (
          <>
            , <span className="text-bad">but no forge is connected.</span>{' '}
            <SettingsLink boardKey={board.key} page="forge" repo={name}>
              Connect one
            </SettingsLink>
          </>
        )}
      </p>
      <Alert message={refusal} />
    </>
  );
  return (
    <Row title={name} detail={detail}>
      {isFirst && <Tag>Default</Tag>}
      {!isFirst && rightsOn(board).isAdmin && (
        <>
          <Menu look="quiet" items={ways} aria-label={`Delivery of ${name}`}>
            Delivery
          </Menu>
          <RemoveButton name={name} remove={(close) => send(REMOVE_REPOSITORY, { key }, close).finally(onChanged)}>
            Nothing in the repository itself changes. Cards that landed there keep their diffs and receipts, and its
            forge’s credential is forgotten.
          </RemoveButton>
        </>
      )}
    </Row>
  );
}

function AddDialog({
  boardKey: key,
  onAdded,
  onClose,
}: {
  boardKey: string;
  onAdded: () => void;
  onClose: () => void;
}) {
  // A URL may hold a password, which must not be left in the browser's storage.
  const [repo, setRepo] = useState('');
  const [name, setName] = useDraft(`new-repository:${key}:name`);
  const [base, setBase] = useDraft(`new-repository:${key}:base`);
  const wanted = { key, repo: repo.trim(), name: name.trim() || null, base: base.trim() || null };
  function finish() {
    setName('');
    setBase('');
    onAdded();
    onClose();
  }
  return (
    <AskDialog
      title="Add a repository"
      action="Add"
      submit={() => send(ADD_REPOSITORY, wanted, finish)}
      onClose={onClose}
    >
      <Labelled label="Path or URL" hint="Sluice copies it, and writes to it only to land a card.">
        <TextInput label="Path or URL" required spellCheck={false} value={repo} onText={setRepo} />
      </Labelled>
      <div className="grid gap-3 sm:grid-cols-2">
        <Labelled label="Name">
          <TextInput label="Name" placeholder="The last word of its path" value={name} onText={setName} />
        </Labelled>
        <Labelled label="Base branch">
          <TextInput label="Base branch" placeholder="Its default branch" value={base} onText={setBase} />
        </Labelled>
      </div>
    </AskDialog>
  );
}
