import { Injectable } from '@nestjs/common';
import { difference, uniq } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { denyBoard, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { denyAnySplit, denyReplan } from '../../protocol/commands/split.command.js';
import { hasLanded } from '../../protocol/delivery.js';
import { countsAsLanded } from '../../protocol/graph/linked.js';
import { isGoal, openProposal } from '../../protocol/graph/links.js';
import { draftFor, nodeOfNothing, pictureOf } from '../../protocol/graph/picture.js';
import { outsideOf, readSplit, type Split } from '../../protocol/graph/split.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';
import { Parts } from '../cards/parts.js';
import { Splits } from './splits.js';

const MAX_NODES = 100;

/** Asking again sets such a landing going. */
const isGivenUp = ({ delivery }: Card) => delivery?.wait?.on === 'person';

export type GraphView = Exclude<Awaited<ReturnType<GraphReader['read']>>, Refusal>;

/** Shows a goal's sub-cards, a proposal, or the cards on either side of any other. */
@Injectable()
export class GraphReader {
  constructor(
    private readonly db: Database,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly splits: Splits,
    private readonly parts: Parts,
  ) {}

  /** With `yaml`, as it would be after that split. It tells of other cards, so a run's token is not enough. */
  async read(actor: Actor, cardId: string, yaml?: string | null) {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const outsider = denyBoard(actor, card.boardKey);
    if (outsider) return outsider;

    const board = await this.boards.get(card.boardKey);
    const proposal = openProposal(card);
    const split = typeof yaml === 'string' ? readSplit({ yaml }) : proposal?.split;
    const plan = split instanceof Refusal ? split : split && (await this.planOf(card, split));
    const sound = plan instanceof Refusal ? undefined : plan;
    const subCards = await this.store.getMany(card.subCards ?? []);
    const ids = isGoal(card) || sound ? this.within(card, subCards, sound?.split) : await this.around(card);
    const shown = ids.slice(0, MAX_NODES);
    const cards = await this.store.getMany(shown);
    const absent = difference(
      shown,
      cards.map(({ id }) => id),
    );
    const isUnasked = (one: Card) => !one.landWhenDone && !one.archived && !countsAsLanded(one, board.workflow);
    return {
      cardId: card.id,
      parent: card.parent ?? null,
      isGoal: isGoal(card),
      dependsOn: card.dependsOn ?? [],
      nodes: [...absent.map(nodeOfNothing), ...pictureOf(card, cards, board, sound)],
      parts: await Promise.all((await this.parts.of(card)).map((part) => this.placeOf(part))),
      hasMore: ids.length > shown.length,
      proposal: proposal ? { id: proposal.id, by: proposal.by } : null,
      problem: plan instanceof Refusal ? plan.message : null,
      draft: draftFor(card, subCards, board),
      canSplit: !denyAnySplit(card, board.workflow),
      canAskForPlan: !denyReplan(card, board),
      canLand: isGoal(card) && ([card, ...subCards].some(isUnasked) || subCards.some(isGivenUp)),
      landsFor: hasLanded(card) ? null : (card.landWhenDone?.name ?? null),
    };
  }

  private async placeOf(part: Card) {
    const { repositoryName, repository, base } = await this.boards.of(part);
    return { id: part.id, repository: repositoryName, branch: repository.work.branchOf(part.id), base };
  }

  private async planOf(card: Card, split: Split) {
    const touched = await this.splits.examine(card, split);
    return touched instanceof Refusal ? touched : { ...touched, split };
  }

  private within(goal: Card, subCards: Card[], split?: Split): string[] {
    const outside = [goal, ...subCards].flatMap(({ dependsOn = [] }) => dependsOn);
    return uniq([...(goal.subCards ?? []), ...outside, ...(split ? outsideOf(split) : [])]);
  }

  /** The card, those that depend on it, and all that it depends on, nearest first. */
  private async around(card: Card): Promise<string[]> {
    const where = { onId: card.id, cardId: { not: card.parent ?? '' }, card: { archived: false } };
    const dependants = await this.db.cardLink.findMany({ where, orderBy: { cardId: 'asc' }, take: MAX_NODES });
    let ids = uniq([card.id, ...(card.dependsOn ?? []), ...dependants.map(({ cardId }) => cardId)]);
    for (let next = card.dependsOn ?? []; next.length > 0 && ids.length <= MAX_NODES;) {
      const further = (await this.store.getMany(next)).flatMap(({ dependsOn = [] }) => dependsOn);
      next = difference(uniq(further), ids);
      ids = [...ids, ...next];
    }
    return ids.length > 1 ? ids : [];
  }
}
