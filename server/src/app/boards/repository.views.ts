import { Injectable } from '@nestjs/common';
import { compact } from 'es-toolkit';
import type { BoardRow, RepositoryRow } from '../../infra/database/database.js';
import { folderOf } from '../../infra/git/own-checkout.js';
import { Repositories } from '../../infra/git/repositories.js';
import { nameOfSource, repositoryKeyOf } from '../../protocol/repository.js';
import { deliveryOf, SUMMARISERS, type DeliverySettings } from '../../protocol/settings/delivery.js';
import type { Board, WholeBoard } from './board.js';

type Common = Omit<WholeBoard, 'first' | 'repositoryName' | 'repositoryNames'>;

/** Makes a board as it is seen from each of its repositories. */
@Injectable()
export class RepositoryViews {
  constructor(private readonly repositories: Repositories) {}

  /** The first is in the board's own row. Those that were removed are seen too, for the cards that landed there. */
  of(common: Common, row: BoardRow, added: RepositoryRow[]): [Board, ...Board[]] {
    const first = { ...row, name: nameOfSource(row.repo), deliverBy: null };
    const repositoryNames = [first, ...added.filter(({ removedAt }) => !removedAt)].map(({ name }) => name);
    const whole = { ...common, repositoryNames, first: { repo: row.repo, base: row.base } };
    const sources = compact([row, ...added].map(({ repo }) => folderOf(repo)));
    const { sandbox, container } = common.settings;
    const confinement = { executor: common.executor, settings: sandbox, container, sources };

    const viewFrom = (place: typeof first | RepositoryRow): Board => {
      const deliverBy = place.deliverBy as DeliverySettings['by'] | null;
      const { settings: own, workflow } = common;
      const settings = deliverBy ? { ...own, delivery: { ...own.delivery, by: deliverBy } } : own;
      const summariser = SUMMARISERS[deliveryOf({ settings }).by];
      return {
        ...whole,
        settings,
        workflow: workflow.withLast(summariser, SUMMARISERS.push),
        repositoryName: place.name,
        repositoryKey: repositoryKeyOf({ boardKey: common.key, repository: place === first ? null : place.name }),
        repo: place.repo,
        base: place.base,
        deliverBy,
        repository: this.repositories.open(place, confinement),
        keptFiles: place.keptFiles as Board['keptFiles'],
      };
    };
    return [viewFrom(first), ...added.map(viewFrom)];
  }
}
