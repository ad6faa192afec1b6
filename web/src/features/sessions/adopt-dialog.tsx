import { useEffect, useState } from 'react';
import { graphql } from '../../graphql/graphql';
import { REFUSED, send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { useDraft } from '../../ui/draft';
import { Labelled, TextArea, TextInput } from '../../ui/form';
import { goTo } from '../../ui/place';
import { Sentence } from '../../ui/sentence';
import { Alert } from '../../ui/states';
import { RepositorySelect } from '../repositories/repository-select';
import { useRepositories, type BoardSummary } from '../workspace/viewer';
import { BoardSelect } from './board-select';
import type { Session } from './sessions.operations';

const PREVIEW = graphql(`
  query AdoptionPreview($key: String!, $boardId: String!, $branch: String, $repository: String) {
    adoptionPreview(key: $key, boardId: $boardId, branch: $branch, repository: $repository) {
      title
      description
      repository
      branch
      notes
      obstacle
    }
  }
`);

const ADOPT = graphql(
  `
    mutation AdoptSession(
      $key: String!
      $boardId: String!
      $branch: String
      $repository: String
      $title: String
      $description: String
    ) {
      result: adoptAgentSession(
        key: $key
        boardId: $boardId
        branch: $branch
        repository: $repository
        title: $title
        description: $description
      ) {
        __typename
        ... on Card {
          id
        }
        ...Refused
      }
    }
  `,
  [REFUSED],
);

const TYPING_PAUSE_MS = 300;

/** What is not here is as the server proposes it. An empty branch or description is a choice too. */
type Edits = Partial<Record<'title' | 'description' | 'branch', string>>;

interface Props {
  session: Session;
  /** Those on which the person may make a card. */
  boards: BoardSummary[];
  offered: string;
  onClose: () => void;
}

export function AdoptDialog({ session: { key }, boards, offered, onClose }: Props) {
  const [{ boardId, repository }, setTarget] = useState<{ boardId: string; repository?: string }>({ boardId: offered });
  const repositories = useRepositories(boardId);
  const [draft, setDraft] = useDraft(`adopt:${key}`);
  const edits = JSON.parse(draft || '{}') as Edits;
  const edit = (part: keyof Edits) => (text: string) => setDraft(JSON.stringify({ ...edits, [part]: text }));

  const [branch, setBranch] = useState(edits.branch);
  useEffect(() => {
    const timer = setTimeout(() => setBranch(edits.branch), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [edits.branch]);
  const asked = { key, boardId, repository, branch };
  const { data, problem } = useQuery(PREVIEW, asked, JSON.stringify(asked));
  const preview = data?.adoptionPreview;

  // What is sent is what is shown, whatever the session has become since.
  const title = edits.title ?? preview?.title ?? '';
  const description = edits.description ?? preview?.description ?? '';
  const submit = () =>
    send(ADOPT, { ...asked, branch: edits.branch, title, description }, ({ id }) => {
      setDraft('');
      goTo({ board: boardId, card: id });
    });

  return (
    <AskDialog
      title="Make a card from this session"
      action="Make the card"
      disabled={!preview || !title.trim()}
      submit={submit}
      onClose={onClose}
    >
      <BoardSelect among={boards} value={boardId} onText={(one) => setTarget({ boardId: one })} />
      <RepositorySelect
        among={repositories}
        value={repository ?? preview?.repository ?? ''}
        onText={(name) => setTarget({ boardId, repository: name })}
      />
      <Labelled label="Title">
        <TextInput label="Title" required readOnly={!preview} value={title} onText={edit('title')} />
      </Labelled>
      <Labelled label="Description" hint={`Everyone on ${boardId} will read the title and the description.`}>
        <TextArea label="Description" rows={4} readOnly={!preview} value={description} onText={edit('description')} />
      </Labelled>
      <Labelled label="Branch">
        <TextInput
          label="Branch"
          placeholder="None: the card starts from the base"
          value={edits.branch ?? preview?.branch ?? ''}
          onText={edit('branch')}
        />
      </Labelled>
      <div role="status" className="space-y-1 text-xs/5 text-muted">
        {!problem &&
          (preview?.notes ?? ['Looking for its commits…']).map((note) => (
            <p key={note}>
              <Sentence text={note} />
            </p>
          ))}
      </div>
      <Alert message={problem?.message ?? preview?.obstacle ?? undefined} />
    </AskDialog>
  );
}
