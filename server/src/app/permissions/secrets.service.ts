import { Injectable } from '@nestjs/common';
import type { Actor } from '../../protocol/actor.js';
import { denySecretName, denySecretValue, RECIPIENTS } from '../../protocol/permissions/board-secret.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { SecretStore, type SecretLabel } from '../boards/secret.store.js';

interface NewSecret {
  name: string;
  value: string;
  givenTo?: string | null;
}

/** What an admin can do with a board's secrets. Reading one back is not among them. */
@Injectable()
export class SecretsService {
  constructor(
    private readonly boards: BoardsService,
    private readonly store: SecretStore,
  ) {}

  async list(actor: Actor, boardId: string): Promise<SecretLabel[] | Refusal> {
    const board = await this.boards.openAsAdmin(actor, boardId);
    return board instanceof Refusal ? board : this.store.list(board.key);
  }

  async set(actor: Actor, boardId: string, { name, value, givenTo }: NewSecret): Promise<SecretLabel | Refusal> {
    const board = await this.boards.openAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    const recipients = RECIPIENTS.find((one) => one === givenTo);
    if (typeof givenTo === 'string' && !recipients) return invalid(`givenTo must be one of: ${RECIPIENTS.join(', ')}.`);
    return (
      denySecretName(name) ?? denySecretValue(value) ?? this.store.set(board.key, name, value, actor.name, recipients)
    );
  }

  async remove(actor: Actor, boardId: string, name: string): Promise<SecretLabel | Refusal> {
    const board = await this.boards.openAsAdmin(actor, boardId);
    return board instanceof Refusal ? board : this.store.remove(board.key, name);
  }
}
