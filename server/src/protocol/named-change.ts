import type { Card } from './card.js';
import { accept, type Command } from './commands/command.js';

// On a board that only reviews, a card's change is someone else's: a pull request or a branch that the card names.

/** The change as Sluice last fetched it. The card's gates, evidence and diff are about this commit. */
export interface FetchedChange {
  name: string;
  commit: string;
}

export interface NamedChange {
  name: string;
  /** Where a repository may keep it, the likeliest first. */
  refs: string[];
  /** The path of the repository, if the card gave the request's address. */
  repository?: string;
}

export const HOW_TO_NAME = 'Put "#12", the address of a pull request, or "branch: NAME" in its title or description.';

const BRANCH = /\bbranch[:：][ \t]*[`"']?([\p{L}\p{N}_][\p{L}\p{N}_./+@#-]{0,250})/iu;
const ADDRESS = /https?:\/\/[^\s/]{1,200}\/(\S{1,300}?)\/(?:-\/)?(?:pulls?|merge_requests)\/(\d{1,9})\b/i;
const NUMBER = /(?:(?<![\w/&])[#!]|\b(?:PR|MR|(?:pull|merge) request) ?#?)(\d{1,9})\b/i;

/** The plainest way of naming wins, since a bare number may be an issue's. */
export function changeNamedBy({ title, description }: Pick<Card, 'title' | 'description'>): NamedChange | undefined {
  const text = `${title}\n${description}`;
  const branch = BRANCH.exec(text)?.[1]?.replace(/\.+$/, '');
  if (branch) {
    const refs = ['heads', 'remotes', 'remotes/origin'].map((place) => `refs/${place}/${branch}`);
    return { name: `the branch ${branch}`, refs };
  }
  const [, repository, addressed] = ADDRESS.exec(text) ?? [];
  const number = Number(addressed ?? NUMBER.exec(text)?.[1]);
  if (!number) return undefined;
  const refs = ['pull', 'merge-requests'].map((place) => `refs/${place}/${number}/head`);
  return { name: `pull request #${number}`, refs, repository };
}

/** No interface offers this command. */
export const noteFetched = (change: FetchedChange): Command<undefined> => ({
  decide: ({ card }) =>
    card.fetched?.commit === change.commit ? accept() : accept({ type: 'change_fetched', change }),
});

/** The commit is not checked out, or an agent would load its author's settings, hooks and instructions at the start. */
export function briefOnFetched({ name, commit }: FetchedChange, baseBranch: string, baseCommit: string): string {
  const [base, head] = [baseCommit.slice(0, 12), commit.slice(0, 12)];
  return (
    `Sluice has fetched ${name}, at ${head}. The change is \`git diff ${base}...${head}\`, and its commits are ` +
    `\`git log ${base}..${head}\`. Your working folder holds ${baseBranch}, without the change. Read the changed files ` +
    `with \`git show ${head}:PATH\`, and search with \`git grep -n PATTERN ${head}\`. Do not check it out or run it.`
  );
}
