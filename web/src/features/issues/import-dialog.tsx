import { useState } from 'react';
import type { ResultOf } from '../../graphql/graphql';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { OpenDialog } from '../../ui/dialog.open';
import { useDraft } from '../../ui/draft';
import { Form, Select, TextInput, useAction } from '../../ui/form';
import { PlaceLink } from '../../ui/place';
import { Reading } from '../../ui/reading';
import { Alert } from '../../ui/states';
import { RepositorySelect } from '../repositories/repository-select';
import { SettingsLink } from '../settings/settings-link';
import { useRepositories } from '../workspace/viewer';
import { IMPORT_ISSUES, ISSUE_SOURCE } from './issues.operations';

type Imports = Extract<ResultOf<typeof IMPORT_ISSUES>['result'], { __typename: 'Imports' }>;

const WAYS = [
  { value: 'number', label: 'By number' },
  { value: 'label', label: 'By label' },
];

interface Props {
  boardKey: string;
  onClose: () => void;
}

export function ImportDialog({ boardKey, onClose }: Props) {
  const repositories = useRepositories(boardKey);
  const [repo, setRepo] = useState('');
  const key = repositories.find(({ name }) => name === repo)?.key ?? boardKey;
  return (
    <OpenDialog title={`Import issues into ${boardKey}`} onClose={onClose}>
      <div className="mb-3 empty:hidden">
        <RepositorySelect among={repositories} value={repo} onText={setRepo} />
      </div>
      <Source key={key} boardKey={boardKey} repositoryKey={key} repo={repo} onClose={onClose} />
    </OpenDialog>
  );
}

type SourceProps = Props & { repositoryKey: string; repo: string };

function Source(props: SourceProps) {
  const source = useQuery(ISSUE_SOURCE, { key: props.repositoryKey });
  return (
    <Reading of={source} what="the board's forge">
      {({ forge }) => (forge ? <ImportForm {...props} {...forge} /> : <Unconnected {...props} />)}
    </Reading>
  );
}

function Unconnected({ boardKey, repositoryKey, repo, onClose }: SourceProps) {
  return (
    <>
      <p className="text-muted">
        {repositoryKey} is not connected to GitHub, GitLab or Gitea. An admin can connect it in the board’s settings.
      </p>
      <div className="mt-3 flex justify-end">
        <SettingsLink boardKey={boardKey} page="forge" repo={repo} asButton>
          Connect a forge
        </SettingsLink>
        <Button onClick={onClose}>Close</Button>
      </div>
    </>
  );
}

function ImportForm({
  boardKey,
  repositoryKey: key,
  repository,
  importLabel,
  onClose,
}: SourceProps & { repository: string; importLabel: string | null }) {
  const [way, setWay] = useDraft(`import:${key}:way`);
  const [text, setText] = useDraft(`import:${key}:text`);
  const [imports, setImports] = useState<Imports>();
  const { busy, refusal, run } = useAction();
  const byLabel = way === 'label';

  async function send() {
    setImports(undefined);
    const wanted = byLabel ? { label: text } : { issues: text.split(/[\s,，、]+/).filter(Boolean) };
    const answer = await request(IMPORT_ISSUES, { key, ...wanted });
    const result = answer.data?.result;
    if (result?.__typename !== 'Imports') return refusalIn(answer);
    setImports(result);
    if (result.remaining === 0 && result.issues.length > 0 && result.issues.every(({ cardId }) => cardId)) setText('');
    return undefined;
  }

  return (
    <Form onSubmit={() => run(send)}>
      <p className="text-muted">
        Choose open issues of <span className="text-ink">{repository}</span>. Each card waits until someone starts it.
        {importLabel !== null && ` Those labelled “${importLabel}” come by themselves.`}
      </p>
      <div className="grid grid-cols-[8rem_1fr] gap-2">
        <Select label="Choose issues" options={WAYS} value={way || 'number'} onText={setWay} />
        <TextInput
          label={byLabel ? 'Label' : 'Numbers or addresses'}
          placeholder={byLabel ? 'bug' : '12, 15, or an address'}
          required
          autoFocus
          readOnly={busy}
          value={text}
          onText={setText}
        />
      </div>
      <Alert message={refusal} />
      <div role="status" className="empty:hidden">
        {imports && <Outcomes boardKey={boardKey} imports={imports} onClose={onClose} />}
      </div>
      <div className="mt-1 flex justify-end gap-2">
        <Button look="quiet" onClick={onClose}>
          {imports ? 'Done' : 'Cancel'}
        </Button>
        <Button look="primary" type="submit" disabled={busy || !text.trim()}>
          {busy ? 'Importing…' : 'Import'}
        </Button>
      </div>
    </Form>
  );
}

function Outcomes({ boardKey, imports: { issues, remaining }, onClose }: Props & { imports: Imports }) {
  if (issues.length === 0) return <p className="text-muted">No open issue has that label. Check its spelling.</p>;
  return (
    <>
      <ul className="grid max-h-64 grid-cols-[auto_1fr_auto] divide-y overflow-y-auto rounded-lg border">
        {issues.map(({ number, outcome, cardId, message }) => (
          <li key={number} className="col-span-3 grid grid-cols-subgrid gap-x-3 px-3 py-1.5">
            <span className="text-muted tabular-nums">#{number}</span>
            <span className={cardId ? 'truncate' : 'col-span-2 text-bad'}>{message}</span>
            {cardId && (
              <span className="text-right text-xs/5 text-muted">
                {outcome === 'known' && 'already '}
                <PlaceLink to={{ board: boardKey, card: cardId }} className="text-ink link" onClick={onClose}>
                  {cardId}
                </PlaceLink>
              </span>
            )}
          </li>
        ))}
      </ul>
      {remaining > 0 && <p className="mt-2 text-muted">{remaining} more have the label. Import again to go on.</p>}
    </>
  );
}
