import { Injectable } from '@nestjs/common';
import { serverMask } from '../../infra/fault-log.js';
import { isPerson, type Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from './boards.service.js';
import { SecretStore } from './secret.store.js';

/** Takes secrets out of what an agent writes to a card. */
@Injectable()
export class Censor {
  constructor(
    private readonly boards: BoardsService,
    private readonly secrets: SecretStore,
  ) {}

  /** Copied files are left out of this mask: a value such as `development` would garble a plan's paths. */
  async pass<Data>(actor: Actor, boardOrCardId: string, data: Data): Promise<Data> {
    if (isPerson(actor)) return data;
    const board = await this.boards.openFor(actor, boardOrCardId);
    return board instanceof Refusal ? data : serverMask.and(await this.secrets.maskOf(board.key)).strings(data);
  }
}
