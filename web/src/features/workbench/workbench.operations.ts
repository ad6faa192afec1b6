import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const WORKBENCH = graphql(`
  query Workbench($key: String!, $cardId: String!) {
    board(key: $key) {
      canOpenTerminal
      admins
    }
    card(cardId: $cardId) {
      title
    }
  }
`);

export const AGENTS = graphql(`
  query TerminalAgents($boardId: String!) {
    agents: terminalAgents(boardId: $boardId) {
      id
      name
    }
  }
`);

export const PLACE = graphql(`
  query WorktreePlace($cardId: String!) {
    place: worktreePlace(cardId: $cardId) {
      path
      host
      user
      worker
    }
  }
`);

export type WorktreePlace = ResultOf<typeof PLACE>['place'];

export const OPEN_IN_EDITOR = graphql(`
  mutation OpenInEditor($cardId: String!) {
    result: openInEditor(cardId: $cardId) {
      __typename
    }
  }
`);

export const FOLDER = graphql(`
  query WorktreeFolder($cardId: String!, $path: String!, $skip: Int!) {
    folder: worktreeFolder(cardId: $cardId, path: $path, skip: $skip) {
      total
      entries {
        name
        kind
      }
    }
  }
`);

export const FILE = graphql(`
  query WorktreeFile($cardId: String!, $path: String!) {
    file: worktreeFile(cardId: $cardId, path: $path) {
      text
      version
      note
    }
  }
`);

export type FileView = ResultOf<typeof FILE>['file'];

const CHANGED = graphql(`
  fragment Changed on FileChange {
    path
    version
  }
`);

export const SAVE = graphql(
  `
    mutation SaveFile($cardId: String!, $path: String!, $text: String!, $replaces: String!) {
      result: saveFile(cardId: $cardId, path: $path, text: $text, replaces: $replaces) {
        __typename
        ...Changed
        ...Refused
      }
    }
  `,
  [CHANGED, REFUSED],
);

export const CREATE = graphql(
  `
    mutation CreateFile($cardId: String!, $path: String!, $text: String!) {
      result: createFile(cardId: $cardId, path: $path, text: $text) {
        __typename
        ...Changed
        ...Refused
      }
    }
  `,
  [CHANGED, REFUSED],
);

export const RENAME = graphql(
  `
    mutation RenameFile($cardId: String!, $path: String!, $to: String!) {
      result: renameFile(cardId: $cardId, path: $path, to: $to) {
        __typename
        ...Changed
        ...Refused
      }
    }
  `,
  [CHANGED, REFUSED],
);

export const DELETE = graphql(
  `
    mutation DeleteFile($cardId: String!, $path: String!) {
      result: deleteFile(cardId: $cardId, path: $path) {
        __typename
        ...Changed
        ...Refused
      }
    }
  `,
  [CHANGED, REFUSED],
);
