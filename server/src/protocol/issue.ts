import type { Attention, Card } from './card.js';
import type { IssueEvent } from './events.js';

/** The issue that a card was imported from. */
export interface IssueLink {
  /** The repository's address on its forge, in lower case. With `number`, it names the issue. */
  source: string;
  number: number;
  url: string | null;
  author: string;
  /** Once the card has landed: Sluice has closed the issue, or a person has told it to stop trying. */
  end?: 'closed' | 'left';
  trouble?: ClosingTrouble;
}

export interface ClosingTrouble {
  tries: number;
  message: string;
  /** When to try again. Null leaves that to a person. */
  nextAt: number | null;
  reason: 'issue';
}

export const awaitsStart = ({ attention }: Pick<Card, 'attention'>) => attention?.reason === 'imported';

export const attentionOfIssue = ({ issue }: Pick<Card, 'issue'>): Attention | null =>
  issue?.trouble?.nextAt === null ? issue.trouble : null;

/** When the card's issue is to be closed, or null if nothing is owed. */
export function closingDue({ issue, delivery, reachedAt }: Card): number | null {
  const landedAt = delivery?.landing?.at ?? reachedAt;
  if (!issue || issue.end || landedAt === undefined) return null;
  return issue.trouble ? issue.trouble.nextAt : landedAt;
}

export function afterIssueEvent({ issue }: Card, event: IssueEvent): Partial<Card> {
  const inIssue = (change: Partial<IssueLink>) => ({ issue: issue && { ...issue, trouble: undefined, ...change } });
  switch (event.type) {
    case 'issue_imported':
      return { issue: event.issue };
    case 'started':
      return { attention: null };
    case 'issue_closed':
      return inIssue({ end: 'closed' });
    case 'issue_left':
      return inIssue({ end: 'left' });
    case 'issue_unclosed':
      return inIssue({ trouble: event.trouble });
    case 'issue_retried':
      return inIssue({});
  }
}

export function narrateIssue(event: IssueEvent, name: string): string | null {
  switch (event.type) {
    case 'issue_imported':
      // The wait that comes with it says where the card is from.
      return null;
    case 'started':
      return `${name} started the card.`;
    case 'issue_closed':
      return `Sluice closed issue #${event.number}.`;
    case 'issue_left':
      return `${name} left the issue as it is.`;
    case 'issue_unclosed':
      return event.trouble.tries === 1 || event.trouble.nextAt === null ? event.trouble.message : null;
    case 'issue_retried':
      return `${name} asked for the issue to be closed again.`;
  }
}

export const viewOfIssue = ({ issue }: Card) =>
  issue
    ? {
        ...{ number: issue.number, url: issue.url, author: issue.author },
        closed: issue.end === 'closed',
        trouble: issue.trouble?.message ?? null,
      }
    : null;
