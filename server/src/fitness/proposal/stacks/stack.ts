import { attempt, isPlainObject } from 'es-toolkit';
import { invalid, type Refusal } from '../../../protocol/refusal.js';
import { messageOf } from '../../../protocol/text.js';

export interface Project {
  paths: string[];
  has: (...anyOf: string[]) => boolean;
  /** Empty for a file that is not there. */
  text: (path: string) => Promise<string>;
}

export interface Check {
  name: string;
  command: string;
  /** It runs tests, so its failure alone blocks. */
  hard?: boolean;
  pattern?: string;
  timeoutSeconds?: number;
}

/** What one language or build tool in a repository needs. */
export interface Stack {
  name: string;
  /** Commands that install dependencies, and never a copy of the project or a new lock file. */
  setup: string[];
  checks: Check[];
  caches?: string[];
  /** It finds the commands in another tool's recipe that would run this stack's checks again. */
  tools?: RegExp;
  /** A new folder at the root would break its build. */
  needsTidyRoot?: boolean;
}

/** Null if the repository does not use the stack. */
export type Detector = (project: Project) => Promise<Stack | Refusal | null> | Stack | null;

export type Table = Record<string, unknown>;

export async function readManifest(
  project: Project,
  path: string,
  parse: (text: string) => unknown,
): Promise<Table | Refusal> {
  const text = await project.text(path);
  const [error, manifest] = attempt(() => parse(text));
  return error ? invalid(`${path} cannot be parsed: ${messageOf(error)}`) : tableAt(manifest);
}

/** The table under these keys. It is empty if there is none. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const asTable = (one: unknown): Table => (isPlainObject(one) ? one : {});
  return keys.reduce((table, key) => asTable(table[key]), asTable(value));
}
