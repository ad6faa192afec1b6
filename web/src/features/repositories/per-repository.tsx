import type { ComponentType } from 'react';
import { PlaceLink, usePlace } from '../../ui/place';
import type { BoardSummary } from '../workspace/viewer';

export interface InRepository {
  board: BoardSummary;
  repositoryKey: string;
}

/** A settings page that is about one repository. On a board with several, `repo` in the address says which. */
export const perRepository = (Page: ComponentType<InRepository>) =>
  function PerRepository({ board }: { board: BoardSummary }) {
    const place = usePlace();
    const { repositories } = board;
    const chosen = repositories.find(({ name }) => name === place.repo)?.key ?? board.key;
    return (
      <>
        {repositories.length > 1 && (
          <nav aria-label="Repository" className="flex shrink-0 gap-px overflow-x-auto border-b p-2 text-xs md:px-4">
            {repositories.map(({ key, name }) => (
              <PlaceLink
                key={key}
                to={{ ...place, repo: name }}
                aria-current={key === chosen || undefined}
                className="rounded-md px-2 py-1 whitespace-nowrap hover:bg-ink/4 aria-[current]:bg-ink/6 aria-[current]:font-medium pointer-coarse:py-2"
              >
                {name}
              </PlaceLink>
            ))}
          </nav>
        )}
        <Page key={chosen} board={board} repositoryKey={chosen} />
      </>
    );
  };
