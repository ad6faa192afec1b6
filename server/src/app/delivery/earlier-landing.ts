import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { askGit } from '../../infra/git/plain-git.js';
import type { Command } from '../../protocol/commands/command.js';
import { holdDelivery } from '../../protocol/commands/delivery.command.js';
import { confirmLanding } from '../../protocol/commands/landing.command.js';
import { short } from '../../protocol/text.js';
import type { Parcel } from './outlet.js';

const CARDS = '%(trailers:key=Sluice-Card,valueonly,unfold,separator=%x2C)';

/** A database that was restored does not know what has landed since its backup. The base does, by each card's trailer. */
@Injectable()
export class EarlierLanding {
  constructor(private readonly db: Database) {}

  /** What to tell the door, if the base already has a landing of this card. */
  async on({ board, card, commit: own }: Parcel, base: string, orderId: number): Promise<Command<undefined> | null> {
    const { path, merges } = board.repository.mirror;
    // An older one is of another card, in a data folder that once used the same id.
    const born = await this.db.event.findFirstOrThrow({
      where: { cardId: card.id },
      orderBy: { id: 'asc' },
      select: { at: true },
    });
    const walk = ['--first-parent', '--min-parents=1', `--max-age=${Math.floor(born.at.getTime() / 1000)}`];
    const asked = ['--no-commit-header', `--format=%H %T %P%x00${CARDS}`, `--grep=^Sluice-Card: ${card.id}$`];
    const lines = (await askGit(path, 'rev-list', ...walk, ...asked, base)).split('\n');
    // A title, or the commits that a squash quotes, can hold the same words.
    const [commit, tree, onto] = lines.find((line) => line.endsWith(`\0${card.id}`))?.split(/[ \0]/) ?? [];
    if (!commit || !tree || !onto) return null;

    const isSame = (await merges.join(onto, own)).tree === tree;
    if (isSame) return confirmLanding(orderId, { commit, tree, onto, method: 'hand', unproven: null });
    const message =
      `${board.base} already has a landing of ${card.id}, ${short(commit)}, with other files. That happens after a backup is restored. ` +
      'Archive this card, and make a new one for whatever is still wanted. If that commit is no landing of it, merge the card by hand and retry.';
    return holdDelivery(orderId, { on: 'person', message, needsPerson: true });
  }
}
