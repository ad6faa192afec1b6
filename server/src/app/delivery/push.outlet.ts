import { Injectable } from '@nestjs/common';
import { landingRef } from '../../infra/git/merges.js';
import {
  folderOf,
  receiverFor,
  surveyCheckouts,
  takeBackFiles,
  type CheckoutState,
} from '../../infra/git/own-checkout.js';
import { Nodes } from '../../infra/team/nodes.js';
import type { Obstacle } from '../../protocol/commands/delivery.command.js';
import type { Combination } from '../../protocol/delivery.js';
import { messageOf, tail } from '../../protocol/text.js';
import type { Joined, Outlet, Parcel } from './outlet.js';

/** Why a push failed, if git's words show that trying again would change nothing. */
function lastingCauseIn(words: string, checkout = 'the checkout'): string | undefined {
  if (/hook declined|protected branch/i.test(words)) return 'The repository refused the push.';
  if (!words.includes('Could not update working tree')) return undefined;
  return `Git could not write the card's files in ${checkout}. Any that it did write show as edits there: do not commit them.`;
}

const waitForCheckout = (inTheWay: string): Obstacle => ({
  on: 'checkout',
  message: `${inTheWay} The card then lands by itself.`,
  needsPerson: true,
});

/** Lands with `git push`: to a remote, a bare repository or a person's own checkout. */
@Injectable()
export class PushOutlet implements Outlet {
  constructor(private readonly nodes: Nodes) {}

  async showToCi({ board, card, commit }: Parcel): Promise<void> {
    const { mirror, work } = board.repository;
    await mirror.push(commit, work.branchOf(card.id));
  }

  async obstacleTo(parcel: Parcel, joined: Joined): Promise<Obstacle | null> {
    const checkouts = await survey(parcel, joined);
    return checkouts && 'inTheWay' in checkouts ? waitForCheckout(checkouts.inTheWay) : null;
  }

  async land(parcel: Parcel, combination: Combination & Joined): Promise<Obstacle | null> {
    const { board, card } = parcel;
    const { mirror, vault } = board.repository;
    await vault.note(card.id, landingRef(card.id, combination.commit), combination.commit);
    const checkouts = await survey(parcel, combination);
    if (checkouts && 'inTheWay' in checkouts) return waitForCheckout(checkouts.inTheWay);
    const receivePack = checkouts && (await receiverFor(checkouts));
    await this.nodes.confirmLead();
    try {
      await mirror.push(combination.commit, board.base, { from: combination.onto, receivePack });
      return null;
    } catch (error) {
      if (checkouts?.path) await takeBackFiles(checkouts.path, combination);
      const cause = lastingCauseIn(messageOf(error), checkouts?.path);
      if (!cause) throw error;
      const message = `${cause} Once that is mended, retry the card.\n${tail(messageOf(error), 2000)}`;
      return { on: 'person', message, needsPerson: true };
    }
  }

  async arrivalOf({ board, card }: Parcel, base: string) {
    const { mirror, vault } = board.repository;
    // The push may be that of a server which led before.
    await vault.bring(card.id);
    const arrival = await mirror.merges.arrivalOf(card.id, base);
    return arrival && { ...arrival, unproven: null };
  }
}

async function survey({ board }: Parcel, joined: Joined): Promise<CheckoutState | undefined> {
  const folder = folderOf(board.repository.mirror.source);
  return folder === undefined ? undefined : surveyCheckouts(folder, board.base, joined);
}
