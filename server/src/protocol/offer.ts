/** A repository that a worker cannot copy, so that it takes none of its cards. */
interface Trouble {
  /** As `repositoryKeyOf` gives it. */
  repository: string;
  message: string;
}

/** What a worker says that it can do. */
export interface Offer {
  labels: string[];
  /** How many agents it runs at once. */
  capacity: number;
  /** The ids of the agents that are installed on it. */
  agents: string[];
  /** The executors that work on it. */
  executors: string[];
  /** How many agents it is running, as of its last heartbeat. */
  running: number;
  troubles: Trouble[];
  /** It has been without Redis for a while, so no job or call reaches it. A server says this too. */
  isCutOff: boolean;
}

/** A server's, and a worker's until it has looked around. */
export const NO_OFFER: Offer = {
  labels: [],
  capacity: 0,
  agents: [],
  executors: [],
  running: 0,
  troubles: [],
  isCutOff: false,
};

export const MOST_LABELS = 20;
export const LABEL_PATTERN = '^[A-Za-z0-9][A-Za-z0-9._:=/-]{0,62}$';

/** Letter case makes no other label. */
export const tidyLabels = (labels: string[] = []) => [...new Set(labels.map((label) => label.toLowerCase()))].sort();
