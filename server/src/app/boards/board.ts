import { withoutCredentials } from '../../infra/git/git.js';
import type { Repository } from '../../infra/git/repositories.js';
import type { BoardRules } from '../../protocol/board.js';
import { Schema, TEXT } from '../../protocol/documents/schema.js';
import type { RepositoryKey } from '../../protocol/repository.js';
import type { DeliverySettings } from '../../protocol/settings/delivery.js';
import { EXECUTOR_NAMES, type ExecutorName } from '../../protocol/settings/sandbox.js';
import type { WorkflowState } from './workflow.loader.js';

/** A board with no repository chosen. It cannot reach git, so no card is judged in the wrong one by oversight. */
export interface WholeBoard extends BoardRules {
  workflowState: WorkflowState;
  executor: ExecutorName;
  /** The repository that it was created with. */
  first: Pick<Board, 'repo' | 'base'>;
}

/** A board as it is seen from one of its repositories. `BoardsService.of` gives a card's. */
export interface Board extends WholeBoard {
  repositoryKey: RepositoryKey;
  repo: string;
  base: string;
  /** The repository's own choice, which `settings` already holds. Null follows the board. */
  deliverBy: DeliverySettings['by'] | null;
  repository: Repository;
  /** Proposed set-up and checks that a person agreed to, by the path that each would have in the repository. */
  keptFiles: Record<string, string>;
}

export const BOARD_KEY = /^[A-Z][A-Z0-9]{0,15}$/;
export const DEFAULT_MAX_RUNS = 3;

export interface BoardSettings {
  agent?: string;
  manual?: boolean;
  maxRuns?: number;
  executor?: ExecutorName;
  /** Merged into the board's settings: first the YAML, then the fields. */
  settingsYaml?: string;
  settingsFileName?: string;
  settings?: object;
}

export interface NewBoard extends BoardSettings {
  key: string;
  repo: string;
  base?: string;
  /** The id of a shipped workflow, or the name of the file whose text is `workflowYaml`. */
  workflow?: string;
  workflowYaml?: string;
  pick?: string;
}

const SETTINGS = {
  agent: TEXT,
  manual: { type: 'boolean' },
  maxRuns: { type: 'integer', minimum: 1, maximum: 1000 },
  executor: { enum: EXECUTOR_NAMES },
  settings: { type: 'object' },
};

export const boardSettingsSchema = new Schema<BoardSettings>({ type: 'object', properties: SETTINGS });

export const newBoardSchema = new Schema<NewBoard>({
  type: 'object',
  required: ['key', 'repo'],
  properties: { ...SETTINGS, key: TEXT, repo: TEXT, base: TEXT },
});

export const viewOfBoard = ({
  key,
  first: { repo, base },
  workflow,
  workflowState,
  agent,
  executor,
  manual,
  paused,
  maxRuns,
  settings,
}: WholeBoard) => ({
  key,
  repo: withoutCredentials(repo),
  base,
  workflow: workflow.id,
  workflowTrouble: workflowState.trouble,
  agent,
  executor,
  manual,
  paused,
  maxRuns,
  settings,
});
