import { headingOf, seenInOneLine, type IssueText } from '../issue-text.js';
import { closingDue } from '../issue.js';
import { clip } from '../text.js';
import { accept, type Command } from './command.js';
import { needs } from './staffing.js';

const MAX_TRIES = 7;
const FIRST_RETRY_MS = 2000;

interface Issue extends IssueText {
  number: number;
  url: string;
  author: string;
}

/** The card is born waiting, with no story. Nothing is staffed until a person starts it or moves it. */
export const importIssue = (source: string, issue: Issue, repository?: string): Command<undefined> => ({
  decide({ card, board }) {
    const { number } = issue;
    const { changes, ...heading } = headingOf(issue, `Issue #${number}`);
    const author = seenInOneLine(issue.author, 100);
    const url = URL.canParse(issue.url) && /^https?:\/\//i.test(issue.url) ? new URL(issue.url).href : null;
    const message = `Imported from issue #${number}, by ${author}. Agents will act on its text, so read it before you start it.`;
    return accept(
      {
        type: 'created',
        lane: board.workflow.first.id,
        heading: { ...heading, priority: card.priority },
        sections: {},
        repository,
      },
      { type: 'issue_imported', issue: { source, number, url, author } },
      needs('imported', [message, ...changes].join('\n')),
    );
  },
});

export interface ClosingFault {
  cause: string;
  /** No later try could do better, until a person has mended something. */
  isFinal: boolean;
  limitedUntil?: number | null;
}

/** How a try at closing a landed card's issue ended. No interface offers this command. */
export const recordClosing = (fault: ClosingFault | null): Command<undefined> => ({
  decide({ card, now }) {
    if (!card.issue || closingDue(card) === null) return accept();
    const { number, trouble } = card.issue;
    if (!fault) return accept({ type: 'issue_closed', number });

    const tries = (trouble?.tries ?? 0) + 1;
    const givesUp = fault.isFinal || tries >= MAX_TRIES;
    const nextAt = givesUp ? null : Math.max(now + FIRST_RETRY_MS * 4 ** (tries - 1), fault.limitedUntil ?? 0);
    const then = givesUp
      ? 'Once that is mended, retry the card. Or stop it, to leave the issue.'
      : 'Sluice tries again.';
    const message = `Closing issue #${number} failed: ${clip(fault.cause, 500)}\n${then}`;
    return accept({ type: 'issue_unclosed', trouble: { reason: 'issue', tries, message, nextAt } });
  },
});
