import type { Card } from '../card.js';
import { toYaml } from '../documents/yaml.js';
import { clip, fenced } from '../text.js';
import type { Workflow } from '../workflow.js';
import { linkTo } from './linked.js';
import { isGoal } from './links.js';

const MOST_TOLD = 10;

/** The other cards that a brief tells of. */
export const relativesOf = ({ parent, dependsOn = [], replaces = [], subCards = [] }: Card) => [
  ...(parent === undefined ? [] : [parent]),
  ...dependsOn.slice(0, MOST_TOLD),
  ...replaces.slice(0, MOST_TOLD),
  ...subCards,
];

export const REPLANNING =
  'This card is a goal, and a person wants a new plan for what remains. Write no story. Call split_card with only the ' +
  'new cards, and name in `replaces` the sub-cards whose place each takes, or in `drop` those that are not needed. ' +
  'The rest go on, and what depended on a replaced card waits for its successors. Answer the reason for each failure: ' +
  'do not propose the same card again. A person confirms the plan, so then end your turn.';

/** What whoever takes the card is told of the cards that it is tied to. */
export function briefOnLinks(card: Card, relatives: Card[], workflow: Workflow, branchOf: (id: string) => string) {
  const among = (ids: string[] = []) => ids.flatMap((id) => relatives.find((one) => one.id === id) ?? []);
  const heading = ({ id, title, repository }: Card) => ({ id, title: clip(title, 120), repository });
  const standing = (one: Card) => {
    const { state, trouble } = linkTo(one, workflow);
    return {
      ...heading(one),
      state: trouble ?? state,
      summary: one.sections.summary && clip(one.sections.summary, 300),
    };
  };
  const [goal] = among(card.parent === undefined ? [] : [card.parent]);
  const ties = {
    goal: goal && {
      id: goal.id,
      title: clip(goal.title, 120),
      description: goal.description === card.description ? undefined : clip(goal.description, 1500),
    },
    builds_on: card.dependsOn && among(card.dependsOn).map(standing),
    replaces:
      card.replaces &&
      among(card.replaces).map((one) => ({
        ...heading(one),
        branch: one.begun ? branchOf(one.id) : undefined,
        ended_with: one.attention ? clip(one.attention.message, 500) : undefined,
      })),
    sub_cards: card.subCards && among(card.subCards).map((one) => ({ ...standing(one), depends_on: one.dependsOn })),
  };
  if (!Object.values(ties).some(Boolean)) return undefined;

  const lines = [
    goal &&
      !isGoal(card) &&
      !card.isPart &&
      'This card is one part of a goal. Other cards do the rest, so do only this part.',
    card.dependsOn &&
      !card.isPart &&
      'What it builds on lands before its code is written, and may not be in your worktree until then.',
    card.dependsOn && 'In a story, such a dependency makes `independent` a `warning`, not a `fail`.',
    card.replaces && 'It takes the place of retired cards. Take from their branches what is worth keeping.',
  ];
  return ['## The cards that it is tied to', lines.filter(Boolean).join(' '), fenced(toYaml(ties), 'yaml')]
    .filter(Boolean)
    .join('\n\n');
}
