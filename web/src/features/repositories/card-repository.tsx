import { FolderGit2 } from 'lucide-react';
import { refusalIn, request } from '../../graphql/request';
import type { useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import type { Card } from '../card/card.operations';
import { UPDATE_CARD } from '../card/edit.operations';
import { useRepositories } from '../workspace/viewer';

interface Props {
  card: Card;
  run: ReturnType<typeof useAction>['run'];
  reload: () => void;
}

export function RepositoryMenu({ card: { id: cardId, boardId, repository }, run, reload }: Props) {
  const items = useRepositories(boardId).map(({ name }) => ({
    label: name,
    checked: name === repository,
    onSelect: () => run(() => request(UPDATE_CARD, { cardId, fields: { repository: name } }).then(refusalIn), reload),
  }));
  if (!repository) return null;
  return (
    <Menu items={items} look="quiet" chevron={false} aria-label={`Repository: ${repository}`}>
      <FolderGit2 /> <span className="max-w-40 truncate">{repository}</span>
    </Menu>
  );
}
