import type { Card } from '../card.js';
import { toYaml } from '../documents/yaml.js';
import { clip, fenced } from '../text.js';

/** How much of the other parts' changes a brief holds, in all. */
const PATCH_ROOM = 16_000;

export interface OtherPart {
  id: string;
  repository: string;
  /** Absent until it is proven. */
  patch?: string;
}

export function briefOnParts(goal: Card, others: OtherPart[]): string {
  const criteria = goal.sections.story?.acceptance_criteria;
  const isLast = others.every(({ patch }) => patch !== undefined);
  return [
    '## The other repositories',
    'The request spans several repositories. This card is all that yours needs of it, so its story, plan and code are ' +
      `for yours alone. ${isLast ? 'The other parts are proven: fit what they did, and if the request would still not be met by all parts together, block the card and say so.' : 'Later parts will read your change, and fit it.'}`,
    criteria !== undefined &&
      `The parts together must meet these criteria. Take over each that falls to your repository:\n${fenced(toYaml(criteria), 'yaml')}`,
    ...others.map(({ id, repository, patch }) =>
      patch === undefined
        ? `${id}, in ${repository}, is not built yet.`
        : `${id}, in ${repository}:\n${fenced(clip(patch, PATCH_ROOM / others.length), 'diff')}`,
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}
