import { pick, pickBy } from 'es-toolkit';
import type { BoardRules } from '../board.js';
import { attentionOf, type Card } from '../card.js';
import { toYaml } from '../documents/yaml.js';
import { activityOf } from '../narration.js';
import { shownRepository } from '../repository.js';
import { linkTo, type Linked } from './linked.js';
import { isGoal, openProposal } from './links.js';
import { rewire, type Touched } from './rewiring.js';
import type { Split } from './split.js';

export interface GraphNode {
  /** A card's id, or the key of one that is only proposed. */
  id: string;
  title: string;
  /** Null for a card that does not exist, or not yet. */
  lane: string | null;
  repository: string | null;
  state:
    Exclude<Linked['state'], 'underway'> | 'proposed' | 'retiring' | 'waiting' | 'asks' | 'ready' | 'working' | 'idle';
  note: string | null;
  dependsOn: string[];
  /** It is shown only because the goal's own cards are tied to it. */
  isOutside: boolean;
}

function stateOf(card: Card, board: BoardRules): GraphNode['state'] {
  const { state, asks } = linkTo(card, board.workflow);
  if (state !== 'underway') return state;
  if (asks !== undefined) return 'asks';
  const attention = attentionOf(card);
  if (attention) return attention.reason === 'sub_cards' ? 'working' : 'waiting';
  if (card.delivery && !card.delivery.order) return 'ready';
  return card.due || (card.run ?? card.request ?? card.delivery) ? 'working' : 'idle';
}

/** These cards as they stand, or as they would if the split were made. Each comes after those that it depends on. */
export function pictureOf(subject: Card, cards: Card[], board: BoardRules, plan?: Touched & { split: Split }) {
  const wiring = plan && rewire(subject, plan.split, plan);
  const repositoryOf = (repository: string | undefined) => shownRepository({ repository }, board);
  const existing = cards.map((card): GraphNode => {
    const isRetiring = plan?.retiring.some(({ id }) => id === card.id);
    return {
      ...pick(card, ['id', 'title', 'lane']),
      repository: isGoal(card) ? null : repositoryOf(card.repository),
      state: isRetiring ? 'retiring' : stateOf(card, board),
      note: activityOf(card, board),
      dependsOn: isRetiring ? [] : (wiring?.get(card.id) ?? card.dependsOn ?? []),
      isOutside: (isGoal(subject) || plan !== undefined) && card.parent !== subject.id,
    };
  });
  const proposed = (plan?.split.cards ?? []).map(({ key, title, description, repository, story, plan }): GraphNode => ({
    ...{ id: key, title, lane: null, repository: repositoryOf(repository ?? subject.repository) },
    ...{
      state: 'proposed',
      note:
        [description, story && 'It comes with a story.', plan && 'It comes with a plan.'].filter(Boolean).join('\n') ||
        null,
      dependsOn: wiring?.get(key) ?? [],
      isOutside: false,
    },
  }));
  return inOrder([...existing, ...proposed]);
}

export const nodeOfNothing = (id: string): GraphNode => ({
  ...{ id, title: 'There is no such card', lane: null, repository: null },
  ...{ state: 'lost', note: null, dependsOn: [], isOutside: true },
});

function inOrder(nodes: GraphNode[]): GraphNode[] {
  const unplaced = new Map(nodes.map((node) => [node.id, node]));
  const place = (id: string): GraphNode[] => {
    const node = unplaced.get(id);
    unplaced.delete(id);
    return node ? [...node.dependsOn.flatMap(place), node] : [];
  };
  return nodes.flatMap(({ id }) => place(id));
}

const STARTER = `cards:
  - key: first
    title: ''
    description: ''
  - key: second
    title: ''
    description: ''
    depends_on: [first]
`;

/** What a person's edit begins from: the proposal, or else a new card in place of each sub-card that has failed. */
export function draftFor(card: Card, subCards: Card[], board: BoardRules): string {
  const proposed = openProposal(card)?.split;
  if (proposed) return asFile(proposed);
  if (!isGoal(card)) return STARTER;
  const failed = subCards.filter((one) => ['failed', 'lost'].includes(linkTo(one, board.workflow).state));
  const keyOf = (id: string) => (failed.some((one) => one.id === id) ? `new-${id.toLowerCase()}` : id);
  const cards = failed.map((one) => ({
    key: keyOf(one.id),
    ...pick(one, ['title', 'description']),
    repository: shownRepository(one, board) ?? undefined,
    depends_on: (one.dependsOn ?? []).map(keyOf),
    replaces: [one.id],
  }));
  return cards.length > 0 ? asFile({ cards, drop: [] }) : STARTER;
}

function asFile({ cards, drop, together }: Split): string {
  const filled = (fields: object) =>
    pickBy(
      fields,
      (value: unknown) => value !== undefined && value !== '' && !(Array.isArray(value) && value.length === 0),
    );
  return toYaml(filled({ cards: cards.map(filled), drop, together }));
}
