import { attentionOf, type Attention, type Card } from '../card.js';
import { hasLanded } from '../delivery.js';
import { needsPerson } from '../inbox.js';
import { clip } from '../text.js';
import type { Workflow } from '../workflow.js';

/** What one card is told of another. */
export interface Linked {
  id: string;
  title: string;
  /** A `lost` card is archived or does not exist, so it asks nobody for help. A `held` one waits for one that failed. */
  state: 'underway' | 'landed' | 'unproven' | 'failed' | 'held' | 'lost';
  /** What is wrong, as the end of a sentence that begins with its id. */
  trouble?: string;
  /** What it asks of a person, or what a card under it does, while it is underway. */
  asks?: string;
  /** On a board with several. */
  repository?: string | null;
  /** The card that spans repositories, if this is a part of one and is ready to land. */
  provenPartOf?: string;
}

type Seen = Omit<Card, 'description' | 'priority' | 'labels' | 'sections' | 'repository'>;

const FAILURES: Partial<Record<Attention['reason'], string>> = {
  blocked: 'is blocked',
  stopped: 'was stopped',
  run_failed: 'has a run that failed',
  cap: 'is at a cap',
  budget: 'is out of budget',
  replan: 'needs a new plan',
};

/** A card that has nothing to deliver, as no goal has, is through once it is in the last lane. */
export const countsAsLanded = (card: Pick<Card, 'lane' | 'delivery'>, workflow: Workflow) =>
  card.delivery ? hasLanded(card) : card.lane === workflow.last.id;

export const linkTo = (card: Seen, workflow: Workflow): Linked => ({
  id: card.id,
  title: card.title,
  ...(card.isPart && card.delivery && !card.archived && { provenPartOf: card.parent }),
  ...standingOf(card, workflow),
});

function standingOf(card: Seen, workflow: Workflow): Pick<Linked, 'state' | 'trouble' | 'asks'> {
  const unproven = card.delivery?.landing?.unproven;
  if (unproven) return { state: 'unproven', trouble: `landed unproven. ${unproven}` };
  if (countsAsLanded(card, workflow)) return { state: 'landed' };
  if (card.archived) return { state: 'lost', trouble: 'is archived.' };

  const attention = attentionOf(card);
  if (!attention) return { state: 'underway' };
  if (attention.reason === 'held' || attention.reason === 'lost_dependency') {
    return { state: 'held', trouble: 'is held by a card that failed.' };
  }
  if (attention.reason === 'delivery' && card.pullRequest?.state === 'closed') {
    return { state: 'failed', trouble: 'had its pull request closed.' };
  }
  const failure = FAILURES[attention.reason];
  const message = clip(attention.message, 300);
  if (failure) return { state: 'failed', trouble: `${failure}: ${message}` };
  const isAsking = needsPerson(attention) || attention.reason === 'sub_card_asks';
  return { state: 'underway', ...(isAsking && { asks: message }) };
}

export const linkToNothing = (id: string): Linked => ({ id, title: '', state: 'lost', trouble: 'does not exist.' });

export const isIn = ({ state }: Linked) => state === 'landed' || state === 'unproven';

/** Causes come before the cards that they hold. */
export const troublesOf = (links: Linked[]) =>
  links
    .filter(({ trouble }) => trouble)
    .toSorted((a, b) => Number(a.state === 'held') - Number(b.state === 'held'))
    .slice(0, 5)
    .map(({ id, trouble }) => `${id} ${trouble}`)
    .join('\n');

/** Undefined unless each of them was looked at. */
export function linksAmong(ids: string[], links: Linked[] | undefined): Linked[] | undefined {
  const found = links?.filter(({ id }) => ids.includes(id));
  return found?.length === ids.length ? found : undefined;
}
