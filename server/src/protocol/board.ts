import type { Settings } from './settings/settings.js';
import type { Workflow } from './workflow.js';
import type { OngoingChange } from './workflows/change.js';

/** What decisions know about a board. */
export interface BoardRules {
  key: string;
  /** That of the card in hand. With no card, the first. */
  repositoryName: string;
  /** First first, and then as they were added. */
  repositoryNames: string[];
  workflow: Workflow;
  change?: OngoingChange;
  /** No run starts and no card moves by itself. */
  manual: boolean;
  /** For now. What the server would begin waits, and live runs finish. */
  paused: boolean;
  agent: string | null;
  maxRuns: number;
  settings: Settings;
}
