import { createContext, use } from 'react';
import { graphql, type ResultOf } from '../../graphql/graphql';

export const WORKSPACE = graphql(`
  query Workspace {
    me {
      id
      name
      isServerAdmin
    }
    boards {
      key
      role
      agent
      manual
      repositories {
        key
        name
      }
      people {
        id
        name
      }
    }
  }
`);

export type Viewer = ResultOf<typeof WORKSPACE> & { reload: () => void };
export type BoardSummary = Viewer['boards'][number];

export const ViewerContext = createContext<Viewer | null>(null);

/** Who is signed in, and the boards that they may see. */
export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error('Only a signed-in screen has a viewer');
  return viewer;
}

export const useRepositories = (boardKey: string) =>
  useViewer().boards.find(({ key }) => key === boardKey)?.repositories ?? [];

/** Which controls are worth showing. The server decides what is allowed. */
export const rightsOn = ({ role }: Pick<BoardSummary, 'role'>) => ({
  readOnly: role === 'viewer',
  isAdmin: role === 'admin',
});
