import { useQuery } from '../../graphql/use-query';
import { Banner } from '../../ui/states';
import { SettingsLink } from '../settings/settings-link';
import type { BoardSummary } from '../workspace/viewer';
import { REPOSITORY_TROUBLE } from './repositories.operations';

interface Props {
  boardKey: string;
  repository: BoardSummary['repositories'][number];
  revision: string;
}

/** Each repository is asked by itself, so that one whose remote is slow delays no other's news. */
export function ChecksBanner({ boardKey, repository: { key, name }, revision }: Props) {
  const trouble = useQuery(REPOSITORY_TROUBLE, { key }, revision).data?.checksTrouble;
  if (!trouble) return null;
  return (
    <Banner>
      {trouble}{' '}
      <SettingsLink boardKey={boardKey} page="checks" repo={name}>
        Set up checks
      </SettingsLink>
    </Banner>
  );
}
